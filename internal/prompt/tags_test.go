package prompt

import (
	"slices"
	"strings"
	"testing"
)

type example struct {
	clause string
	want   tags
}

var personExamples = []example{
	{"Findings from the second pass", reviews},
	{"we still need the lock", harmless}, {"加上错误处理", harmless}, {"エラー処理を移して", harmless},

	{"same error as before", persists}, {"da el mismo error", persists}, {"deu o mesmo erro", persists}, {"toujours pareil", persists},
	{"der gleiche Fehler", persists}, {"stesso errore di prima", persists}, {"это не помогло", persists}, {"还是一样", persists},
	{"色が変わっていません", persists}, {"같은 오류가 나요", persists},

	{"make sure to log it", supposes}, {"如果超时就重试", supposes}, {"空の場合は隠して", supposes},

	{"the badge is still grey", still}, {"sigue gris", still}, {"여전히 회색이에요", still},
	{"grey again", again}, {"gris otra vez", again}, {"опять серый", again},

	{"the export is broken", fault}, {"el botón no funciona", fault}, {"меню не работает", fault}, {"保存时报错", fault},
	{"保存できない", fault}, {"저장이 안돼요", fault},

	{"that worked", works}, {"ya funciona", works}, {"可以了", works},
	{"but wider", doubts}, {"pero más ancho", doubts}, {"但要宽一点", doubts},
}

var agentExamples = []example{
	{"it ends with 0 failed", harmless},
	{"the build still fails", retries | admits}, {"let me try a different approach", retries}, {"换一种方法", retries},
	{"the real cause lies elsewhere", diagnoses | retries},
	{"the issue was the port", diagnoses | sumsUp}, {"Done with the port", sumsUp}, {"端口已修复", sumsUp},
	{"now I see the problem", diagnoses}, {"el problema es el puerto", diagnoses}, {"проблема в порте", diagnoses}, {"问题在于端口", diagnoses},
	{"原因はポートです", diagnoses}, {"원인은 포트입니다", diagnoses},
	{"you're right about the port", concedes}, {"tienes razón", concedes}, {"你说得对", concedes},
	{"that one is pre-existing", admits}, {"与这次改动无关", admits},
}

func TestEveryRowHasAnExampleThatNeedsIt(t *testing.T) {
	check := func(table []tagRow, examples []example) {
		for _, known := range examples {
			if got := tagsOf(table, known.clause); got != known.want {
				t.Errorf("%q has the tags %b, want %b", known.clause, got, known.want)
			}
		}
		for at, row := range table {
			rest := slices.Delete(slices.Clone(table), at, at+1)
			if !slices.ContainsFunc(examples, func(known example) bool { return tagsOf(rest, known.clause) != known.want }) {
				t.Errorf("no example needs the %s row %.30q", row.language, row.phrases)
			}
		}
	}
	check(personRows, personExamples)
	check(agentRows, agentExamples)
}

// An earlier row may use up a phrase's words, and Split may never give its spelling.
func TestEveryPhraseCanMatch(t *testing.T) {
	for _, table := range [][]tagRow{personRows, agentRows} {
		for _, row := range table {
			for phrase := range strings.SplitSeq(string(row.phrases), "|") {
				if got := tagsOf(table, clauseWith(phrase)); got&row.tag != row.tag {
					t.Errorf("%q has the tags %b, want %b", phrase, got, row.tag)
				}
			}
		}
	}
}

func clauseWith(phrase string) string {
	if opening, opens := strings.CutPrefix(phrase, "^ "); opens {
		return opening
	}
	return "so " + phrase
}
