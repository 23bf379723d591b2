// Package suite lists the rules that every session is put to, live or from a transcript.
package suite

import (
	"slices"

	"coco/checks/ctx"
	"coco/checks/hatch"
	"coco/checks/health"
	"coco/internal/engine"
)

// Rules are in the order in which their notices are given.
func Rules() []engine.Rule {
	return slices.Concat([]engine.Rule{health.Rule}, hatch.Rules(), []engine.Rule{ctx.Rule})
}
