package flat

import (
	"reprove/checker"
	"reprove/internal/read/model"
)

func (sc *scope) liveness(*model.Claim) *checker.Expr {
	refuse("liveness")
	return nil
}
