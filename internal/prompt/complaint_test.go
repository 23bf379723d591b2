package prompt

import (
	"slices"
	"strings"
	"testing"
)

func TestComplaint(t *testing.T) {
	verdict := func(c Complaint) string {
		switch {
		case c.Persists:
			return "persists"
		case c.Reports:
			return "reports"
		case c.Settled:
			return "settled"
		default:
			return "nothing"
		}
	}
	for want, prompts := range map[string][]string{
		"persists": {
			"The badge is still grey", "nope, same error", "That didn't help.", "why is it still crashing?", "The upload fails again", "ok but it still hangs",
			"sigue sin funcionar", "continua dando erro", "ça ne marche toujours pas", "Es geht immer noch nicht", "ancora non funziona", "опять не работает",
			"按钮还是点不了", "色が変わっていません", "まだ動かない", "여전히 안 돼요", "vẫn bị lỗi",
			"The gap is still there, so we could drop the margin, what do you think?", "換頁之後還是會跳",
			"Still counting twice?", "you haven't fixed it", "設定を戻したのに解消しません", "No changes.",
			"nope, same thing", "The bug is back", "werkt nog steeds niet",
			"The error remains", "so it is still failing - can we go through the jobs one by one and see which of them we can drop?",
		},
		"reports": {
			"The export doesn't work", "保存的时候报错", "see:\n```\nKeyError: no such key here\n```", "Thanks. Now the cart is broken.",
			"I clicked export, but nothing was downloaded", "o botão não funciona", "Es funktioniert nicht", "меню не работает", "点了以后没有反应", "저장이 안 돼요",
			"It is not loading, please look", "hm\n  at run (src/job.js:12:5)", `it gives {"error":"no such record"}`,
		},
		"settled": {"That worked, thanks", "可以了", "Fixed, now add a footer"},
		"nothing": {
			"Do we still need the lock?", "It should still expire", "Is the old route still there?", "Run the tests again", "Use the same colour",
			"If the upload fails, retry", "Add a test for when saving fails", "用红色还是蓝色？", "continua com o plano", "It works, but make it wider",
			"# Spec\n## Errors\nValidationError: a name is missing\n" + strings.Repeat("The form has a field. ", 40),
			"Do not show the banner", "no, open the other one", "can't we show both?", "It should not open twice", "不要显示标题", "Still working?", "I mean the one that is still red",
			`Reword "the first run was cut short, and we say that the method still fails on all of the larger data sets"`,
			"不错，显示得很好", "1. Medium: the retry still does not cover uploads",
			planLead + "\nThe build still fails with TypeError: x is not a function",
		},
	} {
		for _, words := range prompts {
			if got := verdict(Read(words).Complaint()); got != want {
				t.Errorf("%q: %s, want %s", words, got, want)
			}
		}
	}
}

func TestReadRemark(t *testing.T) {
	for message, want := range map[string]Remark{
		"Found it! The port is taken.":                            {Diagnoses: true},
		"You're right. The problem is the cache.":                 {Concedes: true, Diagnoses: true},
		"That gave the same error, so I'll try another approach.": {Retries: true},
		"Fixed. The issue was a missing import.":                  {Diagnoses: true, SumsUp: true},
		"I added the column and its index.":                       {},
		strings.Repeat("The form has a field. ", 20) + "Found it": {},
	} {
		if got := ReadRemark(message); got != want {
			t.Errorf("%q: %+v, want %+v", message, got, want)
		}
	}
}

func TestAdmitsFailure(t *testing.T) {
	if !AdmitsFailure("Added the flag. Two tests fail, for want of a database.") || AdmitsFailure("Added the flag. No failures; the one that was failing passes.") {
		t.Error("only the first message admits a failure")
	}
}

func TestOneErrorIsKnownWhateverItsNumbers(t *testing.T) {
	first := Read("10:01 Error: connect refused on port 4001").Complaint()
	if len(first.Errors) != 1 || !slices.Equal(first.Errors, Read("look\n10:07 Error: connect refused on port 4002").Complaint().Errors) {
		t.Error("one error was taken for two")
	}
	if slices.Equal(first.Errors, Read("10:07 Error: no such table users").Complaint().Errors) {
		t.Error("two errors were taken for one")
	}
}

func TestResembles(t *testing.T) {
	if !Resembles("the side menu does not open on hover", "Side menu does not open!") || !Resembles("侧边菜单打不开", "菜单打不开，你再看看") {
		t.Error("one report was taken for two")
	}
	if Resembles("the login button does not work", "the export does not work") {
		t.Error("two reports were taken for one")
	}
}

func TestEchoes(t *testing.T) {
	const log = "socket opened on port 4001, then closed by the peer before any frame was sent"
	if !Echoes("it says: "+log, log+" hm") || Echoes("I want to make it blue. What do you think?", "I want to make a menu. What do you think?") {
		t.Error("only the log is an echo")
	}
}
