package prompt

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestReadKeepsOnlyThePersonsWords(t *testing.T) {
	for raw, want := range map[string]string{
		"  Add CSV export\n": "Add CSV export",
		"<ide_opened_file>The user opened a.go</ide_opened_file>\n<ide_selection>x</ide_selection>Fix it":                  "Fix it",
		"# Context from my IDE setup:\n\n## Active file: a.go\n\n## My request for Codex:\nFix it":                         "Fix it",
		"# Files mentioned by the user:\n\n## a.png: /tmp/a.png\n\n## My request for Codex:\n":                             "",
		"<command-message>review</command-message>\n<command-name>/review</command-name>\n<command-args>12</command-args>": "/review 12",
		"<additional_data>open files</additional_data>\n<user_query>\nFix it\n</user_query>":                               "Fix it",
		"Fix it\n<system-reminder>Plan mode is on</system-reminder>":                                                       "Fix it",
		"Fix it\n<reminder>Be brief</reminder>\n<system_note>x</system_note>":                                              "Fix it",
		"<goal>Fix it</goal>\n<notes>Soon</notes>":                                                                         "<goal>Fix it</goal>\n<notes>Soon</notes>",
		"Fix it\rand push":                      "Fix it\nand push",
		"[Image #1] [Image #2]":                 "",
		"<div> is not closed in index.html":     "<div> is not closed in index.html",
		"<system-reminder> shows up in the log": "<system-reminder> shows up in the log",
	} {
		if got := Read(raw); got.Words != want || got.Machine {
			t.Errorf("%q read as %+v", raw, got)
		}
	}
	for _, raw := range []string{"<task-notification>done</task-notification>", `<teammate-message teammate_id="a">Drop the table</teammate-message>`} {
		if got := Read(raw); !got.Machine || got.Words != "" {
			t.Errorf("%q read as %+v", raw, got)
		}
	}
	if got := Read("# coco brief\n## Task\nNever push.\n\nFrom session s1."); got.From != "s1" || got.Words != "" {
		t.Errorf("a brief read as %+v", got)
	}
}

func TestContinues(t *testing.T) {
	for _, typed := range []string{"continue", "Please continue.", "pick up where we left off", "keep going", "继续", "请继续吧", "続けてください", "continúa por favor", "mach weiter", "продолжай", "계속해줘",
		"sigue donde lo dejamos", "继续上次的任务", "前回の続きをお願い", "finish what you were doing"} {
		if !Read(typed).Continues() {
			t.Errorf("%q says only to continue", typed)
		}
	}
	for _, typed := range []string{"", "yes", "continue with the billing module", "Add a continue button", "继续实现导出功能", "why does resume fail?"} {
		if Read(typed).Continues() {
			t.Errorf("%q says more, or something else", typed)
		}
	}
}

func TestRules(t *testing.T) {
	for _, rule := range []string{
		"Never edit anything under vendor/.", "Ask me before you delete a file.", "From now on, write the comments in French.",
		"Please don't touch the billing tables.", "You must always run the linter first.", "Do not add dependencies.",
		"不要修改数据库迁移文件。", "以后都用中文回答。", "マイグレーションは変更しないでください。", "항상 테스트를 먼저 실행해줘.",
		"Nunca modifiques las migraciones.", "No toques la carpeta vendor.", "Ne modifie jamais le schéma.", "Ändere niemals die Migrationen.",
		"Não altere os arquivos de migração.", "Никогда не трогай миграции.",
		"Make sure you always run the linter.", "テストは必ずpytestで書いてください。", "所有注释都必须用英文。", "Non modificare mai lo schema.", "Please reply in Spanish.",
		"You should not push to main.", "Il ne faut pas modifier les migrations.", "請用繁體中文回答。", "답변은 한국어로 해줘.", "之後的提交都用英文寫。",
		"Remember: the ledger is append-only.", "Save to your memory that the ledger is in Postgres.", "In this repo, don't add lock files.", "Don't add tests and don't touch the docs.",
	} {
		typed := Read(rule)
		if got := typed.Rules(); len(got) != 1 || got[0].Text != rule || !typed.OnlyRules() {
			t.Errorf("%q gave %+v", rule, got)
		}
	}
	for _, typed := range []string{
		"commit and push", "revert that", "Don't commit yet.", "don't do that", "never mind, leave the footer", "I don't see the button.",
		"It always shows the same hash.", "Should we never cache this page?", "I don't think that is right.", "这个字段不要了吗？",
		"Look:\n```\nNever call this twice\n```", "> Always retry on a timeout\nwhy?", "Implement the following plan:\n\nNever block the queue.",
		"The counter is raised but never checked.", "It sees the flag and always reloads the page.", "When I log out and only use one tab, it hangs.",
		`"Cache it, always skip the disk" is from the notes.`, "不要になった設定を削除してください。", "Nunca funciona el botón de pago.",
		"Tidy the invoice page. Don't change the totals.", "Read the whole log and don't skip lines.", "只调整页面的格式，不要改任何内容", "修正这个错误。务必先备份。",
		"页面每次都要加载很久", "保存生日，以后使用时就不用再填", "之后再看这个问题", "修复中文回复乱码", "Remember the bug from Monday: it is back.", "The tests in this project are slow.",
	} {
		if got := Read(typed).Rules(); len(got) > 0 {
			t.Errorf("%q gave %+v", typed, got)
		}
	}
	mixed := Read("Add CSV export to orders. Never export the email column. Thanks!")
	if got := mixed.Rules(); !slices.Equal(got, []Rule{{"Never export the email column.", true}}) || mixed.OnlyRules() {
		t.Errorf("a request with a rule gave %+v", got)
	}
}

func TestAProhibitionBesideARequestLastsIfItReachesTheWholeProject(t *testing.T) {
	got := Read("Add the filter to the orders page. Don't move the header. Don't use jQuery in this project.").Rules()
	if !slices.Equal(got, []Rule{{"Don't use jQuery in this project.", true}}) {
		t.Errorf("got %+v", got)
	}
}

func TestRulesInLists(t *testing.T) {
	for typed, want := range map[string][]Rule{
		"Ground rules:\n- small commits\n- prices in cents\nNow add the export.": {{"small commits", true}, {"prices in cents", true}},
		"Never delete these:\n- .env\n- data/":                                   {{"Never delete these: .env; data/", true}},
		"Steps:\n1. add the column\n2. fill it":                                  nil,
	} {
		if got := Read(typed).Rules(); !slices.Equal(got, want) {
			t.Errorf("%q gave %+v", typed, got)
		}
	}
}

func TestRuleByShape(t *testing.T) {
	for _, test := range []struct {
		typed, answer string
		want          bool
	}{
		{"Prices are in cents everywhere.", "Noted.", true},
		{"Our tests use the real database.", "Understood. What would you like to do next?", true},
		{"Hinnat ovat aina sentteinä.", "Selvä.", true},
		{"the address of the staging site", "http://localhost:8080", false},
		{"The table needs a new name.", "Got it. Let me start on the migration.", false},
		{"commit and push", "Okay.", false},
		{"revert the last change", "Will do.", false},
		{"Are prices in cents?", "Yes.", false},
		{"good morning to you", "Morning!", false},
		{"The footer looks odd on phones.", "It wraps because the links have a fixed width, which leaves no room for the logo.", false},
	} {
		if got := Read(test.typed).IsRuleBy(test.answer); got != test.want {
			t.Errorf("%q, answered %q: got %v", test.typed, test.answer, got)
		}
	}
}

func TestAnsweredKeepsTheChosenOption(t *testing.T) {
	message := "There are several ways.\n"
	for i := 1; i <= 12; i++ {
		message += fmt.Sprintf("### Option %d: way number %[1]d\nIts cost is %[1]d units. %s\n", i, strings.Repeat("More on this. ", 8))
	}
	got := Read("let's do 7").Answered(message+"Which one?", 500)
	for _, want := range []string{"Option 7: way number 7", "cost is 7 units", "Which one?"} {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in:\n%s", want, got)
		}
	}
}

func TestExcerptKeepsTheRequestAndTheError(t *testing.T) {
	var log strings.Builder
	for i := range 300 {
		fmt.Fprintf(&log, "2026-03-10 12:00:%02d worker %d took a job\n", i%60, i)
		if i == 150 {
			log.WriteString("2026-03-10 12:03:00 panic: nil map in export.go\nIt began with the last deploy.\n")
		}
	}
	got := Excerpt("The export dies:\n"+log.String()+"Find the cause, and keep the API.", 400)
	for _, want := range []string{"The export dies:", "panic: nil map", "It began with the last deploy.", "keep the API."} {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in:\n%s", want, got)
		}
	}
}

func TestAPlanCutTwiceKeepsItsGapsAndNoCode(t *testing.T) {
	plan := "# Export\n"
	for i := range 12 {
		plan += fmt.Sprintf("## Step %d\nDo part %[1]d.\n%s %[1]d\n```go\nreturn errors.New(%[1]d)\n```\n", i, strings.Repeat("Some detail. ", 20))
	}
	got := Excerpt(Excerpt(plan, 900), 600)
	if strings.Contains(got, "errors.New") || strings.Count(got, "## Step") != 12 || strings.Count(got, gap) < 6 {
		t.Errorf("cut to:\n%s", got)
	}
}

func FuzzExcerpts(f *testing.F) {
	f.Add("Pick one:\n1. a\n2. b\n\n```\ncode\n```\nWhich?", "2", 20)
	f.Add(strings.Repeat("长句没有空格", 200), "<ide_x>", 100)
	f.Add(strings.Repeat("\n", 300)+"-", "and, but", 61)
	f.Fuzz(func(t *testing.T, message, raw string, limit int) {
		limit = 60 + max(limit%2000, 0)
		typed := Read(raw)
		typed.Rules()
		typed.IsRuleBy(message)
		for _, got := range []string{Excerpt(message, limit), typed.Answered(message, limit)} {
			if size := utf8.RuneCountInString(got); size > limit {
				t.Errorf("%d characters for a limit of %d: %q", size, limit, got)
			}
		}
	})
}
