package prove

import (
	"context"

	"reprove/internal/read/model"
	"reprove/internal/search/shape"
)

// ObjectShapes returns what can be shown of the objects in the states with no lemma, such as that each has its
// attributes once.
func (p *Prover) ObjectShapes(ctx context.Context) (theorems []*Theorem) {
	_ = Attempt(ctx, func() { // what is stopped has proved nothing
		theorems = p.shapes.get(p.System, func() []*Theorem {
			j := p.newJob(ctx, Task{Claims: shape.OfObjects(p.System), Method: model.Induction})
			j.steps = 2 * lemmaSteps
			j.run()
			return j.Lemmas
		})
	})
	return theorems
}
