package main

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/urfave/cli/v2"

	"coco/internal/config"
	"coco/internal/workspace"
)

const notSet = "(not set)"

func configCommand() *cli.Command {
	return &cli.Command{
		Name: "config", Usage: "show the settings, and where each comes from", ArgsUsage: "[KEY | SECTION]",
		Description: "With a KEY it prints only that value. To change a setting, edit\n" +
			".cocoplus/config.toml or your own coco/config.toml, or set its COCO_* variable.\n\n" +
			"Example: COCO_HEALTH_WINDOW=300k coco config health.window",
		Flags:  []cli.Flag{jsonFlag()},
		Action: runConfig,
	}
}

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

func runConfig(c *cli.Context) error {
	ws, _ := workspace.Find(".") // outside a repository the user's own settings still apply
	settings := config.Load(ws)
	name, toChange := configName(c.Args().Slice())
	entries, err := settings.Select(name)
	switch {
	case err != nil:
		return usageError{err}
	case toChange:
		return usagef("config changes nothing; %s", config.WhereToSet(name))
	case c.Bool("json"):
		return printConfigJSON(entries, settings.Problems)
	case entries[0].Key == name:
		warnOfProblems(settings)
		say("%s", cmp.Or(gjson.Parse(entries[0].Value).String(), notSet))
		return nil
	}
	for _, entry := range entries {
		value, source := strings.Replace(entry.Value, "null", notSet, 1), typed(entry.Source)
		if entry.Source == "default" {
			source = faint(entry.Source)
		}
		say("%-26s %-10s %s", entry.Key, value, source)
	}
	if len(settings.Problems) > 0 {
		say("\n%s", bad("Not applied:"))
	}
	for _, problem := range settings.Problems {
		say("  %s", problem)
	}
	return nil
}

func printConfigJSON(entries []config.Entry, problems []config.Problem) error {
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
	return printJSON(report)
}
