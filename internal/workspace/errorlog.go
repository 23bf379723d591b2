package workspace

import (
	"bytes"
	"encoding/json"
	"time"

	"coco/internal/text"
)

const (
	// ErrorLog is a name in a work tree's share of the state folder.
	ErrorLog      = "errors.jsonl"
	errorLogLimit = 64 << 10
)

// HookError is a fault that a hook kept to itself, for doctor to show.
type HookError struct {
	Time    time.Time `json:"time"`
	Hook    string    `json:"hook"`
	Message string    `json:"error"`
}

// LogError records a hook's fault. If that fails too there is nowhere left to say so.
func (w *Workspace) LogError(fault HookError) {
	folder, err := w.Private()
	if err != nil {
		return
	}
	defer folder.Close()
	fault.Message = text.Clip(text.Line(fault.Message), 500)
	if line, err := json.Marshal(fault); err == nil {
		_ = folder.AppendLine(ErrorLog, line, errorLogLimit)
	}
}

// Errors returns the recorded faults, oldest first.
func (w *Workspace) Errors() []HookError { return ErrorsIn(w.PrivateDir()) }

// ErrorsIn is Errors for a work tree's share of any state folder.
func ErrorsIn(dir string) []HookError {
	folder, err := OpenPrivate(dir)
	if err != nil {
		return nil
	}
	defer folder.Close()
	var faults []HookError
	for _, name := range []string{ErrorLog + ".1", ErrorLog} {
		data, _ := folder.ReadFile(name)
		for line := range bytes.Lines(data) {
			var fault HookError
			if json.Unmarshal(line, &fault) == nil {
				faults = append(faults, fault)
			}
		}
	}
	return faults
}
