//go:build e2e

package e2e

import (
	"testing"

	"coco/e2e/internal/rig"
)

func TestCtxWarnsOnceOfALargeTaskAndNeverOfAQuestion(t *testing.T) {
	for prompt, times := range map[string]int{"Add a new billing service": 1, "How does billing work?": 0} {
		t.Run(prompt, func(t *testing.T) {
			p := hatchProject(t, rig.Claude)
			steps := []rig.Step{{Call: rig.ReadFile(p.Path("mine.txt"))}}
			if times > 0 { // the writes must not bring the rules up again
				steps = append(steps, rig.Step{Call: rig.WriteFile(p.Path("billing/a.go"), "a")}, rig.Step{Call: rig.WriteFile(p.Path("billing/b.go"), "b")})
			}
			p.Write(".agent/.keep", "")
			got := p.Run(rig.Claude, rig.Session{Prompt: prompt, Steps: append(steps, rig.Step{Text: "Finished."})})
			wantToldTimes(t, got, map[string]int{prompt: 1, "CTX-1 (WARN)": times, "CTX-2 (WARN)": 0, "CTX-3 (WARN)": times})
		})
	}
}
