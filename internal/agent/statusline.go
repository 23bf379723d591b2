package agent

import (
	"cmp"

	"github.com/tidwall/gjson"
)

// StatusLine is what a client tells its status-line command.
type StatusLine struct {
	SessionID  string
	Dir        string
	Transcript string
	Usage      Usage
	// Window is the working window that the token count and the percentage
	// imply. Its Size is 0 where the rounded percentage cannot tell it.
	Window Window
}

// DecodeStatusLine reads a status-line payload, and reports whether it is one.
func DecodeStatusLine(payload string) (StatusLine, bool) {
	if !IsWhole(payload) {
		return StatusLine{}, false
	}
	object := split(gjson.Parse(payload))
	context := split(object.get("context_window"))
	status := StatusLine{
		SessionID:  object.text("session_id"),
		Dir:        cmp.Or(object.get("workspace").Get("current_dir").Str, object.text("cwd")),
		Transcript: object.text("transcript_path"),
		Usage: Usage{
			Window:        count(context.get("context_window_size")),
			Model:         object.get("model").Get("id").Str,
			ClientVersion: object.text("version"),
		},
	}
	// The total beside these is a running sum in older clients.
	current := split(context.get("current_usage"))
	for _, key := range [...]string{"input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens"} {
		status.Usage.Tokens += count(current.get(key))
	}
	if size := impliedWindow(status.Usage, context.get("used_percentage").Num); size > 0 {
		status.Window = Window{Size: size, Nominal: max(size, status.Usage.Window), Source: FromClient}
		if size < status.Usage.Window { // it narrows the window only in order to compact there
			status.Window.CompactAt = max(size-claudeReserve, 0)
		}
	}
	return status, status.SessionID != ""
}

// impliedWindow returns the one round size at which the tokens make that
// percentage, or 0. Below 10% the rounding leaves too much open.
func impliedWindow(usage Usage, percent float64) int {
	if percent < 10 || percent >= 100 || usage.Tokens == 0 {
		return 0
	}
	least, most := int(float64(usage.Tokens)*100/(percent+0.5)), int(float64(usage.Tokens)*100/(percent-0.5))
	if least <= usage.Window && usage.Window <= most {
		return usage.Window
	}
	for _, step := range [...]int{100_000, 50_000, 10_000} {
		if size := most / step * step; size >= least && size > 0 {
			if size-step >= least || (usage.Window > 0 && size > usage.Window) {
				return 0
			}
			return size
		}
	}
	return 0
}
