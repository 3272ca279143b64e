package report

import (
	"fmt"
	"io"
	"strings"
	"sync/atomic"
	"time"

	"reprove/internal/settle"
)

// ShowProgress keeps w informed while a check takes long: in one line that is redrawn on a
// terminal, and now and then in a log. Pass update as Options.Progress, and call stop afterwards.
func ShowProgress(w io.Writer) (update func(settle.Progress), stop func()) {
	const eraseLine = "\r\x1b[K"
	period, before, after := 15*time.Second, "", "\n"
	if IsTerminal(w) {
		period, before, after = 250*time.Millisecond, eraseLine, ""
	}

	var latest atomic.Pointer[settle.Progress]
	stopping, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		start, ticks := time.Now(), time.Tick(period)
		for {
			select {
			case <-stopping:
				_, _ = io.WriteString(w, before)
				return
			case now := <-ticks:
				_, _ = fmt.Fprintf(w, "%s%.79s%s", before, progressLine(now.Sub(start), latest.Load()), after)
			}
		}
	}()
	return func(p settle.Progress) { latest.Store(&p) }, func() { close(stopping); <-stopped }
}

func progressLine(elapsed time.Duration, p *settle.Progress) string {
	if p == nil {
		return fmt.Sprintf("[%.0fs] reading", elapsed.Seconds())
	}
	at := p.Running
	if len(p.Details) > 0 {
		at = p.Details
	}
	return fmt.Sprintf("[%.0fs] %d of %d claims settled; at %s", elapsed.Seconds(), p.Settled, p.Total, strings.Join(at, ", "))
}
