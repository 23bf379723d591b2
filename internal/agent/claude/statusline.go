package claude

import (
	"cmp"

	"github.com/tidwall/gjson"

	"coco/internal/agent"
	"coco/internal/agent/rawjson"
)

// DecodeStatusLine reads a status-line payload, and reports whether it is one.
func DecodeStatusLine(payload string) (agent.StatusLine, bool) {
	if !rawjson.IsWhole(payload) {
		return agent.StatusLine{}, false
	}
	object := rawjson.Split(gjson.Parse(payload))
	context := rawjson.Split(object.Get("context_window"))
	status := agent.StatusLine{
		SessionID:  object.Text("session_id"),
		Dir:        cmp.Or(object.Get("workspace").Get("current_dir").Str, object.Text("cwd")),
		Transcript: object.Text("transcript_path"),
		Usage: agent.Usage{
			Window:        rawjson.Count(context.Get("context_window_size")),
			Model:         object.Get("model").Get("id").Str,
			ClientVersion: object.Text("version"),
		},
	}
	// The total beside these is a running sum in older clients.
	status.Usage.Tokens = inputTokens(context.In("current_usage"))
	size := impliedWindow(status.Usage, context.Get("used_percentage").Num)
	if size > 0 {
		status.Window = agent.Window{Size: size, Nominal: max(size, status.Usage.Window), Source: agent.FromClient}
		if size < status.Usage.Window { // it narrows the window only in order to compact there
			status.Window.CompactAt = max(size-replyRoom-margin, 0)
		}
	}
	return status, status.SessionID != ""
}

// impliedWindow returns the one round size at which the tokens make that
// percentage, or 0. Below 10% the rounding leaves too much open.
func impliedWindow(usage agent.Usage, percent float64) int {
	if percent < 10 || percent >= 100 || usage.Tokens == 0 {
		return 0
	}
	least, most := int(float64(usage.Tokens)*100/(percent+0.5)), int(float64(usage.Tokens)*100/(percent-0.5))
	if least <= usage.Window && usage.Window <= most {
		return usage.Window
	}
	for _, step := range [...]int{100_000, 50_000, 10_000} {
		size := most / step * step
		if size >= least && size > 0 {
			if size-step >= least || (usage.Window > 0 && size > usage.Window) {
				return 0
			}
			return size
		}
	}
	return 0
}
