package main

import (
	"os"
	"strings"
	"testing"

	"coco/internal/markdown"
)

func TestWatchSkillIsNotBlocking(t *testing.T) {
	skill, err := os.ReadFile("../../templates/skills/coco-watch/SKILL.md")
	if err != nil {
		t.Fatal(err)
	}
	got := markdown.ParseHeader(strings.ReplaceAll(string(skill), "\r", "")).Get("blocking")
	if got != "false" {
		t.Errorf("the skill's frontmatter says blocking: %q, want false", got)
	}
}
