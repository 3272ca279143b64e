package finite

import (
	"cmp"
	"context"
	"fmt"

	"reprove/internal/read/model"
	"reprove/rewrite/reduce"
	"reprove/rewrite/term"
)

// CheckCalls is Prove for a system in which some operators may not be confluent. It also checks that each call
// of those that is made on the way has one result, by whichever equation and match. So it does not matter
// which of them Maude would take.
func CheckCalls(ctx context.Context, sys *model.System, c *model.Claim, operators []*term.Symbol) error {
	w := newWorld(sys)
	watcher := &watcher{ctx: ctx, reducer: w.Reducer}
	w.Reducer.Watch = map[*term.Symbol]func(*term.Term){}
	for _, f := range operators {
		if !f.IsFree() || f.Special != "" || f.Strat != nil || sys.Constants != nil {
			return fmt.Errorf("the calls of %v cannot be checked", f)
		}
		w.Reducer.Watch[f] = watcher.check
	}
	_, err := prove(ctx, w, c)
	return cmp.Or(watcher.fault, err)
}

type watcher struct {
	ctx     context.Context
	reducer *reduce.Reducer
	checked term.Table
	fault   error
}

func (w *watcher) check(call *term.Term) {
	if _, known := w.checked.Find(call); known || w.fault != nil {
		return
	}
	w.checked.Add(call)
	var result *term.Term
	agrees := func(eq *term.Statement, s term.Subst) bool {
		value, err := w.reducer.Reduce(w.ctx, s.Apply(eq.Right))
		if err == nil && result != nil && !term.Equal(value, result) {
			err = fmt.Errorf("%v is both %v and %v", call, result, value)
		}
		result, w.fault = value, cmp.Or(w.fault, err)
		return w.fault == nil
	}
	for _, owise := range []bool{false, true} {
		if result != nil {
			return
		}
		for _, eq := range w.reducer.Module().EquationsOf(call.Symbol()) {
			if eq.Owise == owise {
				err := w.reducer.Match(w.ctx, eq.Left, eq.Cond, call, func(s term.Subst) bool { return agrees(eq, s) })
				w.fault = cmp.Or(w.fault, err)
			}
		}
	}
}
