package diag

import (
	"fmt"
	"runtime/debug"
)

// Recover runs work, and turns a panic into an error that says whose fault it is.
func Recover(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = &Error{
				Msg:  fmt.Sprintf("internal error: %v", cause),
				Hint: fmt.Sprintf("this is a bug in reprove; please report it with your input and these lines\n%s", debug.Stack()),
			}
		}
	}()
	return work()
}
