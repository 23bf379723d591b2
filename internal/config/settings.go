// Package config layers coco's settings and remembers where each came from.
//
// Load never fails. A bad value or an unknown key becomes a Problem, and the
// layer beneath it stays in force.
package config

// Settings are the effective settings.
type Settings struct {
	Health   Health
	Recovery Recovery
	Brief    Brief
	Recall   Recall
	History  History
	Hatch    Hatch
	Ctx      Ctx
	Watch    Watch
	Hooks    Hooks
	Sessions Sessions

	// Problems lists the values that were passed over.
	Problems []Problem
	sources  map[string]origin
	refused  int // keys that could not be used
}

// Health configures the context gauge.
type Health struct {
	Enabled           bool
	WarnThreshold     float64
	CriticalThreshold float64
	Window            int // 0: work it out from the client
	MaxTokens         int // 0: no absolute advisory
	Audience          string
	Learn             bool // remember across sessions where the client really compacts
}

// TellsModel reports whether health notices go to the model as well as the user.
func (h Health) TellsModel() bool { return h.Audience != "user" }

// Recovery configures snapshots.
type Recovery struct {
	AutoSnapshot bool
}

// Brief switches what is handed on unasked. `coco resume` always works.
type Brief struct {
	Enabled    bool // after a compaction or a /clear
	Summariser bool // the request to the client's summariser
	PickUp     bool // the hint of unfinished work, the brief on "continue", and the line at a rate limit
}

// Recall switches the search of past sessions.
type Recall struct {
	Enabled bool
}

// Hatch configures the degradation checks. A zero limit is left to the profile.
type Hatch struct {
	Enabled                                bool
	Recall, Progress, Errors, Files, Scope bool
	Stuck, Unverified                      bool

	Tier          string
	ContextWindow int
	TokenWarning  float64
	TurnLimit     int
	FileStaleness int
	Model         string
	Platform      string
	// PlatformInDoubt is set when a value for Platform was passed over.
	PlatformInDoubt bool
}

// Ctx switches the session-hygiene rules.
type Ctx struct {
	Enabled          bool
	Ctx1, Ctx2, Ctx3 bool
}

// Watch switches the review observer.
type Watch struct {
	Enabled bool
}

// Sessions configures what sessions in one work tree hear of each other.
type Sessions struct {
	Collisions bool
}

// Defaults returns the settings that apply when nothing is configured.
func Defaults() *Settings {
	return &Settings{
		Health:   Health{Enabled: true, Learn: true, WarnThreshold: 0.6, CriticalThreshold: 0.7, Audience: "both"},
		Brief:    Brief{Enabled: true, Summariser: true, PickUp: true},
		Recall:   Recall{Enabled: true},
		Hatch:    Hatch{Enabled: true, Recall: true, Progress: true, Errors: true, Files: true, Scope: true, Stuck: true, Unverified: true},
		Ctx:      Ctx{Enabled: true, Ctx1: true, Ctx2: true, Ctx3: true},
		Watch:    Watch{Enabled: true},
		Sessions: Sessions{Collisions: true},
		History:  History{Enabled: true, Days: 14, MaxBytes: 10 << 30, MaxFileBytes: 2 << 30, MaxFiles: 50_000, LargeTree: 200_000},
	}
}

type setting struct {
	key   string
	value value
}

const (
	warnKey     = "health.warn_threshold"
	criticalKey = "health.critical_threshold"
)

// table binds every key to its field, in the order that `coco config` shows.
func (s *Settings) table() []setting {
	return []setting{
		{"health.enabled", (*toggle)(&s.Health.Enabled)},
		{warnKey, (*threshold)(&s.Health.WarnThreshold)},
		{criticalKey, (*threshold)(&s.Health.CriticalThreshold)},
		{"health.window", (*tokens)(&s.Health.Window)},
		{"health.max_tokens", (*tokens)(&s.Health.MaxTokens)},
		{"health.learn", (*toggle)(&s.Health.Learn)},
		{"health.audience", choice{&s.Health.Audience, "both user"}},
		{"recovery.auto_snapshot", (*toggle)(&s.Recovery.AutoSnapshot)},
		{"brief.enabled", (*toggle)(&s.Brief.Enabled)},
		{"brief.summariser", (*toggle)(&s.Brief.Summariser)},
		{"brief.pick_up", (*toggle)(&s.Brief.PickUp)},
		{"recall.enabled", (*toggle)(&s.Recall.Enabled)},
		{HistoryEnabled, (*toggle)(&s.History.Enabled)},
		{"history.include", &s.History.Include},
		{"history.exclude", &s.History.Exclude},
		{"history.days", (*count)(&s.History.Days)},
		{"history.max_size", (*byteSize)(&s.History.MaxBytes)},
		{"history.max_file_size", (*byteSize)(&s.History.MaxFileBytes)},
		{"history.max_files", (*count)(&s.History.MaxFiles)},
		{"history.large_tree", (*count)(&s.History.LargeTree)},
		{"hatch.enabled", (*toggle)(&s.Hatch.Enabled)},
		{"hatch.recall", (*toggle)(&s.Hatch.Recall)},
		{"hatch.progress", (*toggle)(&s.Hatch.Progress)},
		{"hatch.errors", (*toggle)(&s.Hatch.Errors)},
		{"hatch.files", (*toggle)(&s.Hatch.Files)},
		{"hatch.scope", (*toggle)(&s.Hatch.Scope)},
		{"hatch.stuck", (*toggle)(&s.Hatch.Stuck)},
		{"hatch.unverified", (*toggle)(&s.Hatch.Unverified)},
		{"hatch.tier", choice{&s.Hatch.Tier, "small medium large extended"}},
		{"hatch.context_window", (*tokens)(&s.Hatch.ContextWindow)},
		{"hatch.token_warning", (*threshold)(&s.Hatch.TokenWarning)},
		{"hatch.turn_limit", (*turns)(&s.Hatch.TurnLimit)},
		{"hatch.file_staleness", (*turns)(&s.Hatch.FileStaleness)},
		{"hatch.model", (*word)(&s.Hatch.Model)},
		{"hatch.platform", choice{&s.Hatch.Platform, "github gitlab azure-devops"}},
		{"ctx.enabled", (*toggle)(&s.Ctx.Enabled)},
		{"ctx.ctx1", (*toggle)(&s.Ctx.Ctx1)},
		{"ctx.ctx2", (*toggle)(&s.Ctx.Ctx2)},
		{"ctx.ctx3", (*toggle)(&s.Ctx.Ctx3)},
		{"watch.enabled", (*toggle)(&s.Watch.Enabled)},
		{"sessions.collisions", (*toggle)(&s.Sessions.Collisions)},
		{"hooks.exclude", (*folders)(&s.Hooks.Exclude)},
	}
}

// Entry is one effective setting.
type Entry struct {
	Key    string
	Value  string // as JSON; null when unset
	Source string // "default", a file and line, a variable or a flag
}

// Entries lists every setting with its source.
func (s *Settings) Entries() []Entry {
	var entries []Entry
	for _, known := range s.table() {
		entries = append(entries, Entry{known.key, known.value.json(), s.Source(known.key)})
	}
	return entries
}

// Source says where a key's value came from.
func (s *Settings) Source(key string) string {
	if from, set := s.sources[key]; set {
		return from()
	}
	return "default"
}
