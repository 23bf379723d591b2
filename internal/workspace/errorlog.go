package workspace

import (
	"bytes"
	"encoding/json"
	"time"

	"coco/internal/text"
)

const errorLogLimit = 64 << 10

// HookError is a fault that a hook kept to itself, for doctor to show.
type HookError struct {
	Time    time.Time `json:"time"`
	Hook    string    `json:"hook"`
	Message string    `json:"error"`
}

// LogError records a hook's fault. If that fails too there is nowhere left to say so.
func (f *Folder) LogError(fault HookError) {
	fault.Message = text.Clip(text.Line(fault.Message), 500)
	if line, err := json.Marshal(fault); err == nil {
		_ = f.AppendLine(ErrorLog, line, errorLogLimit)
	}
}

// Errors returns the recorded faults, oldest first.
func (f *Folder) Errors() []HookError {
	var faults []HookError
	for _, name := range []string{ErrorLog + ".1", ErrorLog} {
		data, _ := f.ReadFile(name)
		for line := range bytes.Lines(data) {
			var fault HookError
			if json.Unmarshal(line, &fault) == nil {
				faults = append(faults, fault)
			}
		}
	}
	return faults
}
