package prompt

import (
	"slices"
	"strings"

	"coco/internal/text"
)

const (
	goOn phrases = "continue|continues|resume|proceed|go on|carry on|keep going|keep working|pick up|pick it up|left off|were we|finish what|" +
		"coco-resume|/coco-resume|$coco-resume|continúa|continua|continuar|sigue|seguir|prossiga|continuez|continuons|reprends|" + //nolint:misspell // French
		"weiter|weitermachen|fortfahren|продолжай|продолжи|продолжить|продолжаем|继续|繼續|接着|続けて|続き|続行|再開|계속|이어서|devam|kontynuuj|tiếp tục|lanjutkan"

	// goOnPadding is what people put round such a phrase without naming any work: courtesies, and "where we left off".
	goOnPadding text.Words = "ok okay yes hi hey please now let's lets can could would you we i just and so run coco /coco $pod " +
		"continue resume proceed go on carry keep going working pick it up from with what where were was doing left off stopped " +
		"the our your my this that last previous earlier unfinished work task session yesterday finish thanks " +
		"por favor con la el tarea trabajo anterior desde donde lo dejamos dejaste nos quedamos com a o tarefa trabalho de onde parou paramos " +
		"s'il te vous plaît là où s'est arrêté étais en da dove eravamo rimasti bitte mach wo wir du aufgehört haben hast " +
		"пожалуйста работу задачу с того места где мы ты остановились остановился et"
	// goOnEndings is the same for scripts that join it to the phrase. Each comes before those that are part of it.
	goOnEndings phrases = "请|請|吧|之前|上次|刚才|昨天|未完成|完成|的|工作|任务|做|执行|" +
		"前回|さっき|作業|お願いします|お願い|ください|下さい|して|から|の|を|해주세요|진행|작업|하던|해|줘"
)

// Continues reports whether it only says to go on with the work.
func (p Prompt) Continues() bool {
	if p.Brief {
		return true
	}
	if !goOn.in(p.opening) {
		return false
	}
	rest := strings.Join(slices.DeleteFunc(slices.Clone(p.opening), goOnPadding.Has), " ")
	for ending := range strings.SplitSeq(string(goOnEndings), "|") {
		rest = strings.ReplaceAll(rest, ending, "")
	}
	return rest == "" || goOn.is(strings.Fields(rest))
}
