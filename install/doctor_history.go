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
	h, err := history.Find(d.ws, d.settings.History, d.now)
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
	case health.Full:
		d.faultf("free some space", "history stores no more files, as the disk of %s is nearly full", h.Dir())
	default:
		d.okf("history has %s", text.Count(health.Steps, "step"))
	}
	if health.Sparing != "" {
		d.notef("history falls back to turn boundaries and commands known to destroy, as %s", health.Sparing)
	}
	if len(health.LeftOut) > 0 {
		var paths []string
		for _, file := range health.LeftOut {
			paths = append(paths, file.Path)
		}
		d.notef("history leaves out %s; `coco history` says why", text.Paths(paths, 3))
	}
}
