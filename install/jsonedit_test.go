package install

import (
	"flag"
	"fmt"
	"strings"
	"testing"

	"github.com/tailscale/hujson"
	"pgregory.net/rapid"

	"coco/internal/agent/registry"
)

// userSettings draws a settings file laid out in any way that JSON with comments allows.
func userSettings(t *rapid.T) string {
	gap := func() string {
		return rapid.SampledFrom([]string{"", " ", "\n", "\n\t", "\r\n  ", " // mine, }\n", "/* mine */", "\n// mine\n"}).Draw(t, "gap")
	}
	container := func(brackets string, parts ...string) string {
		parts = parts[:rapid.IntRange(1, len(parts)).Draw(t, "count")]
		for i := range parts {
			parts[i] = gap() + parts[i] + gap()
		}
		end := ""
		if rapid.Bool().Draw(t, "trailing comma") {
			end = "," + gap()
		}
		return brackets[:1] + strings.Join(parts, ",") + end + brackets[1:]
	}
	list := func() string { return container("[]", `{"hooks":[{"command":"lint"}]}`, `{"command": "fmt"}`) }
	hooks := container("{}", `"Stop":`+gap()+list(), `"Other": `+list())
	return gap() + container("{}", rapid.Permutation([]string{`"a": 1`, `"hooks": ` + hooks, `"z": "]"`}).Draw(t, "keys")...) + gap()
}

func TestEntriesComeOutAsTheyWentIn(t *testing.T) {
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		_ = seed.Set("1")
	}
	meaning := func(content string) string {
		value, _ := hujson.Parse([]byte(content))
		value.Minimize()
		return fmt.Sprintf("%s with %d comments", value.Pack(), strings.Count(content, "mine"))
	}
	rapid.Check(t, func(t *rapid.T) {
		original, setup := userSettings(t), rapid.SampledFrom(registry.Setups()).Draw(t, "agent")
		setup.Versioned = false
		doc, err := parseDocument("settings.json", original)
		if err != nil {
			t.Fatal(err)
		}
		for _, event := range setup.Events {
			if err := doc.register("settings.json", setup, event, entryCommand(setup, "/bin/coco", "hook "+setup.Name)); err != nil {
				t.Fatal(err)
			}
		}
		if got := len(doc.entries(setup.Name)); got != len(setup.Events) {
			t.Fatalf("%d entries, want %d, in\n%s", got, len(setup.Events), doc.Text)
		}
		doc.unregister(func(string) bool { return true })
		if meaning(doc.Text) != meaning(original) {
			t.Fatalf("got\n%s\nwant\n%s", doc.Text, original)
		}
	})
}
