package health

import (
	"strconv"
	"time"

	"coco/internal/clock"
	"coco/internal/workspace"
)

const sampleLogLimit = 5 << 20

// LogSample appends the gauge's reading, if it has one, to hook-log.jsonl.
func LogSample(folder *workspace.Folder, gauge Gauge, sessionStem string, now time.Time) error {
	if gauge.Level == Unknown {
		return nil
	}
	line := `{"event":"cocohealth_sample","utilization":` + strconv.FormatFloat(gauge.Utilization(), 'f', 2, 64) +
		`,"timestamp":"` + clock.Stamp(now) +
		`","tokens":` + strconv.Itoa(gauge.Tokens) +
		`,"window":` + strconv.Itoa(gauge.Window.Size) +
		`,"estimated":` + strconv.FormatBool(gauge.Estimated()) +
		`,"session":"` + sessionStem + `"}`
	return folder.AppendLine(workspace.HookLog, []byte(line), sampleLogLimit)
}
