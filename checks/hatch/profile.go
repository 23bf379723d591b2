package hatch

import (
	"cmp"

	"coco/internal/agent"
	"coco/internal/config"
	"coco/internal/hatch3r"
	"coco/internal/text"
)

// Profile holds the limits that suit a size of window.
type Profile struct {
	Tier          string  `json:"tier"`
	Window        int     `json:"context_window"`
	TokenWarning  float64 `json:"token_warning"`
	TurnLimit     int     `json:"turn_limit"`
	FileStaleness int     `json:"file_staleness"`
	// Source is where the tier came from: settings, session, model or default.
	Source string `json:"source"`
	// Note says why the default applies.
	Note string `json:"note,omitempty"`
}

func tierOf(window int) string {
	switch {
	case window <= 32_768:
		return "small"
	case window <= 131_072:
		return "medium"
	case window <= 204_800:
		return "large"
	default:
		return "extended"
	}
}

func profileOf(tier string) Profile {
	switch tier {
	case "small":
		return Profile{Tier: tier, Window: 32_000, TokenWarning: 0.6, TurnLimit: 15, FileStaleness: 10}
	case "medium":
		return Profile{Tier: tier, Window: 128_000, TokenWarning: 0.7, TurnLimit: 25, FileStaleness: 15}
	case "extended":
		return Profile{Tier: tier, Window: 1_000_000, TokenWarning: 0.85, TurnLimit: 40, FileStaleness: 25}
	default:
		return Profile{Tier: "large", Window: 200_000, TokenWarning: 0.8, TurnLimit: 30, FileStaleness: 20}
	}
}

func resolveProfile(settings config.Hatch, window agent.Window, sessionModel string) Profile {
	size, source := settings.ContextWindow, "settings"
	if size == 0 && window.Size > 0 && window.Source != agent.Assumed {
		size, source = window.Size, "session"
	}
	if size == 0 {
		size, source = agent.ModelWindow(hatch3r.Model(settings.Model)), "model"
	}
	var profile Profile
	model := cmp.Or(settings.Model, sessionModel)
	switch {
	case settings.Tier != "":
		profile, source = profileOf(settings.Tier), "settings"
	case size > 0:
		profile = profileOf(tierOf(size))
	case model != "":
		profile, source = profileOf("large"), "default"
		profile.Note = `The model "` + text.Clip(text.Line(model), 60) + `" is unknown, so Large applies; set [hatch] context_window if that is wrong.`
	default:
		profile, source = profileOf("large"), "default"
		profile.Note = "No window or model is known, so Large applies."
	}
	profile.Source, profile.Window = source, cmp.Or(size, profile.Window)
	profile.TokenWarning = cmp.Or(settings.TokenWarning, profile.TokenWarning)
	profile.TurnLimit = cmp.Or(settings.TurnLimit, profile.TurnLimit)
	profile.FileStaleness = cmp.Or(settings.FileStaleness, profile.FileStaleness)
	return profile
}

// Line opens every report.
func (p Profile) Line() string {
	return "Context health using " + title(p.Tier) + " profile (" + text.Number(p.Window) + " tokens)"
}

// Meaning says in plain words what the profile decides.
func (p Profile) Meaning() string {
	return "For a context of this size, a session counts as long from " + text.Number(p.tokenLimit()) + " tokens or " + text.Count(p.TurnLimit, "turn") + "."
}

func (p Profile) tokenLimit() int { return int(float64(p.Window)*p.TokenWarning + 0.5) }
