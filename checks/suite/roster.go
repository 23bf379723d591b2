package suite

import (
	"time"

	"coco/checks/hatch"
	"coco/checks/health"
	"coco/internal/config"
	"coco/internal/engine"
	"coco/internal/roster"
	"coco/internal/session"
	"coco/internal/workspace"
)

// Roster lists sessions as seen from a work tree, each put to the checks under its own tree's settings.
func Roster(here *workspace.Workspace, now time.Time) *roster.Roster {
	settings := map[string]*config.Settings{}
	measure := func(ws *workspace.Workspace, record *session.Record) roster.Vitals {
		if settings[ws.Root] == nil {
			settings[ws.Root] = config.Load(ws)
		}
		return vitals(ws, record, settings[ws.Root], now)
	}
	return &roster.Roster{Here: here, Store: session.NewStore(here), Measure: measure, Rules: Rules(), Now: now}
}

// vitals does not look at the session's files. What cannot be read is left unknown; the session's own screens say why.
func vitals(ws *workspace.Workspace, record *session.Record, settings *config.Settings, now time.Time) roster.Vitals {
	_ = engine.CatchUp(record, ws)
	gauge, _ := health.MeasureSession(ws, &record.Meter, settings.Health)
	level := hatch.Unknown
	if settings.Hatch.Enabled {
		level = hatch.Subject{Workspace: ws, Session: record, Settings: settings.Hatch, Gauge: gauge, Now: now}.Assess(hatch.Answers{}).Level
	}
	return roster.Vitals{
		Utilization: gauge.Utilization(), Context: string(gauge.Level), Level: string(level),
		Critical: gauge.Level == health.Critical, Degraded: level.AtLeast(hatch.Orange),
	}
}
