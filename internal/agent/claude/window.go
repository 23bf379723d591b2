package claude

import (
	"strings"

	"coco/internal/agent"
)

// These rules are those of the real client, which the end-to-end tests ask over a matrix of cases.
const (
	standardWindow = 200_000
	largeWindow    = 1_000_000
	leastWindow    = 100_000 // of an override
	autoWindow     = 400_000 // what the client works to on a natively large model
	replyRoom      = 20_000  // it keeps this much of its window for the reply,
	margin         = 13_000  // and compacts this far below the rest

	// lastFullWindow is the newest client known to use a large model's whole
	// window, and to compact ahead of time on every model.
	lastFullWindow = "2.1.296"
	// firstNativeWindow is the first that knew of a large model without the [1m] suffix.
	firstNativeWindow = "2.1.117"
)

// Window errs towards the smaller size: readings that outgrow it correct it,
// whereas a window too large would never warn.
func (Adapter) Window(seen agent.Usage, projectDir string, env agent.Env) agent.Window {
	model := strings.ReplaceAll(strings.ToLower(seen.Model), ".", "-")
	window, own := modelWindow(seen, model, env), readOverrides(seen.Model, projectDir, env)
	isRecent := seen.ClientVersion == "" || agent.CompareVersions(seen.ClientVersion, lastFullWindow) > 0
	switch {
	case own.neverCompacts:
		return window
	case own.window > 0 && (window.Size == 0 || own.window <= window.Size):
		window.Size, window.Nominal, window.Source = own.window, max(own.window, window.Nominal), agent.FromClient
	case own.window > 0:
	case window.Size == 0, isRecent && compactsOnlyWhenRefused(model, window.Size):
		return window
	case isRecent && own.percent == 0 && (model == "" || isNativelyLarge(model)):
		window.Size = min(window.Size, autoWindow)
	}
	usable := window.Size - own.replyRoom
	window.CompactAt = max(usable-margin, 0)
	if own.percent > 0 {
		window.CompactAt = max(min(window.CompactAt, int(float64(usable)*own.percent/100)), 0)
	}
	return window
}

// modelWindow is what the client takes the model to hold.
func modelWindow(seen agent.Usage, model string, env agent.Env) agent.Window {
	sized := func(size int, source agent.WindowSource) agent.Window {
		return agent.Window{Size: size, Nominal: size, Source: source}
	}
	stated := tokensIn(env("CLAUDE_CODE_MAX_CONTEXT_TOKENS"))
	isOwn := isNativelyLarge(model) || isOlder(model)
	switch {
	case seen.Window > 0:
		return agent.NominalWindow(seen)
	case stated > 0 && (!isOwn || agent.IsOn(env("DISABLE_COMPACT"))):
		return sized(stated, agent.FromClient)
	case agent.IsOn(env("CLAUDE_CODE_DISABLE_1M_CONTEXT")):
		return sized(standardWindow, agent.FromClient)
	case strings.Contains(model, "[1m]"):
		return sized(largeWindow, agent.FromModel)
	case !isOwn:
		return agent.Window{} // the client has one size for every model behind a gateway, which has changed between versions
	case isOlder(model), seen.ClientVersion != "" && agent.CompareVersions(seen.ClientVersion, firstNativeWindow) < 0:
		return sized(standardWindow, agent.FromModel)
	default:
		return sized(largeWindow, agent.FromModel)
	}
}

func isNativelyLarge(model string) bool {
	return agent.ModelWindow(strings.TrimSuffix(model, "[1m]")) == largeWindow
}

func isOlder(model string) bool {
	return agent.ModelWindow(strings.TrimSuffix(model, "[1m]")) == standardWindow
}

// compactsOnlyWhenRefused reports whether the client waits for the API to say that the prompt is too long.
func compactsOnlyWhenRefused(model string, size int) bool {
	if isNativelyLarge(model) {
		return false
	}
	return strings.Contains(model, "[1m]") || (isOlder(model) && (size > standardWindow || !strings.Contains(model, "-4-6")))
}
