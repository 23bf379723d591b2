package agent_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"coco/internal/agent"
	"coco/internal/agent/registry"
)

func TestSetupsMatchTheAdapters(t *testing.T) {
	// These keys make an event that is ignored unless it has something to tell.
	const telling = `{"notification_type":"%s","prompt":"go","tool_name":"apply_patch","tool_calls":[{"tool_response":"<tool_use_error>"}],`
	for _, adapter := range registry.All() {
		setup, err := registry.SetupNamed(adapter.Name())
		isListed := slices.ContainsFunc(registry.Setups(), func(listed agent.Setup) bool { return listed.Name == setup.Name })
		if err != nil || !isListed || setup.Title != must(registry.Named(setup.Name)).Title() {
			t.Fatalf("%s has the setup %q, %v", adapter.Title(), setup.Title, err)
		}
		start := setup.TestPayload(t.TempDir())
		for _, event := range setup.Events {
			payload := strings.Replace(start, gjson.Get(start, "hook_event_name").Str, event.Name, 1)
			decoded := false
			for _, notification := range []string{"ToolPermission", "permission_prompt", "idle_prompt"} {
				_, got, err := registry.Decode(setup.Name, strings.Replace(telling, "%s", notification, 1)+payload[1:], func(string) string { return "" })
				decoded = decoded || (err == nil && got.Kind != agent.Ignored)
			}
			if !decoded {
				t.Errorf("%s registers %s, which its adapter ignores", setup.Name, event.Name)
			}
		}
	}
}
