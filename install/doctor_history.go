package install

import (
	"errors"

	"coco/internal/history"
	"coco/internal/text"
)

func (d *doctor) checkHistory() {
	if !d.settings.History.Enabled {
		d.notef("history is switched off (%s), so `coco undo` has nothing to go by", d.settings.Source("history.enabled"))
		return
	}
	h, err := history.NewArchive(d.now).Under(d.ws, d.settings).Find(d.ws)
	if err != nil {
		return // there is none yet, or checkFolder has said why there cannot be
	}
	health, err := h.Health()
	damage, damaged := errors.AsType[history.DamageError](err)
	switch {
	case damaged:
		d.add(Note, "the next hook starts it over; `coco history --purge` deletes it", "the history is damaged: %s", damage.Path)
	case err != nil:
		d.faultf("put the cause right", "the history cannot be read: %v", err)
	case len(health.LeftOut) > 0:
		var paths []string
		for _, file := range health.LeftOut {
			paths = append(paths, file.Path)
		}
		d.notef("history has %s, and covers this folder but for %s; `coco history --cover` says why", text.Count(health.Steps, "step"), text.Paths(paths, 3))
	default:
		d.okf("history has %s, and covers this folder, ignored files too", text.Count(health.Steps, "step"))
	}
	for _, lapse := range health.Lapses {
		if lapse.IsUrgent() {
			d.faultf("make room", "%s", lapse.Fact)
		} else {
			d.notef("%s", lapse.Fact)
		}
	}
}
