package main

import (
	"encoding/json"
	"strings"

	"github.com/urfave/cli/v2"

	"coco/internal/config"
	"coco/internal/workspace"
)

func configCommand() *cli.Command {
	return &cli.Command{
		Name:  "config",
		Usage: "show each setting and where it comes from",
		Description: "Settings live in .cocoplus/config.toml, your own coco/config.toml, and COCO_* variables.\n\n" +
			"Example: COCO_HEALTH_WINDOW=300k coco config",
		Flags:  []cli.Flag{jsonFlag()},
		Action: runConfig,
	}
}

func runConfig(c *cli.Context) error {
	ws, _ := workspace.Find(".") // outside a repository the user's own settings still apply
	settings := config.Load(ws)
	if c.Bool("json") {
		return printConfigJSON(settings)
	}
	for _, entry := range settings.Entries() {
		value, source := strings.Replace(entry.Value, "null", "(not set)", 1), typed(entry.Source)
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

func printConfigJSON(settings *config.Settings) error {
	type setting struct {
		Value  json.RawMessage `json:"value"`
		Source string          `json:"source"`
	}
	report := struct {
		Settings map[string]setting `json:"settings"`
		Problems []config.Problem   `json:"problems"`
	}{map[string]setting{}, orEmpty(settings.Problems)}
	for _, entry := range settings.Entries() {
		report.Settings[entry.Key] = setting{json.RawMessage(entry.Value), entry.Source}
	}
	return printJSON(report)
}
