package session

import (
	"strings"

	"coco/internal/agent"
)

// Meter holds the facts from which the context's fullness is worked out.
type Meter struct {
	// Tokens is the latest measured reading; 0 when there is none, as just after a compaction.
	Tokens int `json:"tokens,omitempty"`
	// Peak is the highest reading, and Survived the highest that the client
	// went beyond without compacting. They show when a window was wrong.
	Peak     int `json:"peak,omitempty"`
	Survived int `json:"survived,omitempty"`
	// CompactedAt is the size at which the client last compacted by itself.
	CompactedAt int `json:"compacted_at,omitempty"`
	// Lesson is what earlier sessions showed of this client's window, or what this one has passed on.
	Lesson Lesson `json:"lesson,omitzero"`
	// Rewound is set from a rewind until the notices have been re-armed.
	Rewound bool `json:"rewound,omitempty"`
	// Measured is set once the client has given any reading.
	Measured bool     `json:"measured,omitempty"`
	Trend    [][2]int `json:"trend,omitempty"` // recent readings as [call, tokens]

	Model         string       `json:"model,omitempty"`
	ClientVersion string       `json:"client_version,omitempty"`
	Reported      int          `json:"reported,omitempty"`
	ReportedPoint int          `json:"reported_point,omitempty"` // where the client says that it compacts
	Window        agent.Window `json:"window"`                   // as the adapter last worked it out
	// Shown is the window that the client's status line last implied.
	Shown agent.Window `json:"shown,omitzero"`
	// NoticedIn is the largest window that a notice has been about since the last compaction.
	NoticedIn int `json:"noticed_in,omitempty"`

	Compactions int `json:"compactions,omitempty"`

	// Chars is what the hooks have seen since the last compaction.
	Chars int `json:"chars,omitempty"`
	// FileBaseline is what CocoPlus's meter file held at the last compaction.
	FileBaseline MeterFile `json:"file_baseline,omitzero"`
}

// Lesson is where a client's window turned out otherwise than its rule says.
type Lesson struct {
	// Subject stands for the client, its version, the model and the window that was assumed.
	Subject     uint32 `json:"subject"`
	CompactedAt int    `json:"compacted_at,omitempty"`
	Outgrew     int    `json:"outgrew,omitempty"` // a reading that the client went beyond
}

// MeterFile is what coco reads of CocoPlus's meter file.
type MeterFile struct {
	Input    int `json:"input,omitempty"`    // the latest request's input
	Consumed int `json:"consumed,omitempty"` // a running sum
	Window   int `json:"window,omitempty"`
	// Compactions is the count at which a baseline was taken.
	Compactions int `json:"compactions,omitempty"`
}

const trendLength = 12

// Observe takes in a payload's or a transcript row's usage, seen after so many calls.
func (m *Meter) Observe(usage agent.Usage, calls int) {
	m.observeModel(usage.Model)
	if usage.Window > 0 {
		if m.Reported > 0 && usage.Window != m.Reported {
			m.forgetWindow()
		}
		m.Reported, m.ReportedPoint = usage.Window, usage.CompactAt
	}
	if usage.ClientVersion != "" {
		m.ClientVersion = usage.ClientVersion
	}
	if usage.Tokens == 0 || usage.Tokens == m.Tokens {
		return
	}
	if usage.Tokens > m.Tokens {
		m.Survived = max(m.Survived, m.Tokens)
	}
	m.Tokens, m.Peak, m.Measured = usage.Tokens, max(m.Peak, usage.Tokens), true
	m.Trend = append(m.Trend[max(len(m.Trend)+1-trendLength, 0):], [2]int{calls, usage.Tokens})
}

func (m *Meter) observeModel(model string) {
	if model == "" || model == m.Model || strings.HasPrefix(m.Model, model+"[") { // some rows drop a suffix such as [1m]
		return
	}
	before, now := agent.ModelWindow(m.Model), agent.ModelWindow(model)
	if before != 0 && now != 0 && before != now && !strings.HasPrefix(model, m.Model+"[") {
		m.forgetWindow()
	}
	m.Model = model
}

// forgetWindow drops what described another model's window.
func (m *Meter) forgetWindow() {
	m.Peak, m.Survived, m.Reported, m.CompactedAt, m.Shown, m.Lesson = 0, 0, 0, 0, agent.Window{}, Lesson{}
}

// Seen returns what is known of the model and the client.
func (m *Meter) Seen() agent.Usage {
	return agent.Usage{Tokens: m.Tokens, Window: m.Reported, CompactAt: m.ReportedPoint, Model: m.Model, ClientVersion: m.ClientVersion}
}

// Take takes in what a main agent's event says of the context, after so many calls.
func (m *Meter) Take(event agent.Event, calls int) {
	if event.Rewound {
		m.forgetReading()
		m.Rewound = m.Rewound || event.Kind == agent.Withdrawn
	}
	if event.Automatic && event.TokensBefore > 0 {
		m.CompactedAt = event.TokensBefore
		m.Survived, m.Peak = min(m.Survived, m.CompactedAt), min(m.Peak, m.CompactedAt)
	}
	if event.Kind == agent.Compacted {
		m.Compact()
	}
	m.Observe(event.Usage, calls)
}

// Compact forgets the reading.
func (m *Meter) Compact() {
	m.forgetReading()
	m.Chars, m.NoticedIn = 0, 0
	m.Compactions++
}

func (m *Meter) forgetReading() { m.Tokens, m.Trend = 0, nil }

func (m *Meter) consume(chars int) { m.Chars += chars }
