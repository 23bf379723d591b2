package app

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"coco/internal/app/screen"
	"coco/internal/config"
	"coco/internal/workspace"
)

const notSet = "(not set)"

// configName is the key or section in the arguments, which may start with git's or npm's verb.
func configName(args []string) (name string, toChange bool) {
	if len(args) > 0 && slices.Contains([]string{"get", "list", "show", "set", "unset", "edit"}, args[0]) {
		toChange = slices.Contains([]string{"set", "unset", "edit"}, args[0])
		args = args[1:]
	}
	if len(args) == 0 {
		return "", toChange
	}
	name, _, hasValue := strings.Cut(args[0], "=")
	return name, toChange || hasValue || len(args) > 1
}

// Config shows the settings that the arguments name, and where each comes from.
func Config(req Request) error {
	ws, _ := workspace.Find(".") // outside a repository the user's own settings still apply
	settings := config.Load(ws)
	name, toChange := configName(req.Args)
	entries, err := settings.Select(name)
	switch {
	case err != nil:
		return UsageError{err}
	case toChange:
		return Usagef("config changes nothing; %s", config.WhereToSet(name))
	case req.JSON:
		return printConfigJSON(req.Out, entries, settings.Problems)
	case entries[0].Key == name:
		warnOfProblems(req.Out, settings)
		req.Out.Say("%s", cmp.Or(gjson.Parse(entries[0].Value).String(), notSet))
		return nil
	}
	for _, entry := range entries {
		value, source := strings.Replace(entry.Value, "null", notSet, 1), screen.Typed(entry.Source)
		if entry.Source == "default" {
			source = screen.Faint(entry.Source)
		}
		req.Out.Say("%-26s %-12s %s", entry.Key, value, source)
	}
	if len(settings.Problems) > 0 {
		req.Out.Say("\n%s", screen.Bad("Not applied:"))
	}
	for _, problem := range settings.Problems {
		req.Out.Say("  %s", problem)
	}
	return nil
}

func printConfigJSON(out *screen.Screen, entries []config.Entry, problems []config.Problem) error {
	type setting struct {
		Value  json.RawMessage `json:"value"`
		Source string          `json:"source"`
	}
	report := struct {
		Settings map[string]setting `json:"settings"`
		Problems []config.Problem   `json:"problems"`
	}{map[string]setting{}, orEmpty(problems)}
	for _, entry := range entries {
		report.Settings[entry.Key] = setting{json.RawMessage(entry.Value), entry.Source}
	}
	return out.JSON(report)
}
