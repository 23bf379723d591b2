package prompt

import (
	"slices"
	"strings"

	"coco/internal/text"
)

const (
	leadIns text.Words = "ok okay thanks great good hi hey please pls so now then next can could would you let's lets i we want need to go ahead"
	// workVerbs open an order for work.
	workVerbs text.Words = "add build create implement fix write rewrite refactor migrate port make update upgrade remove delete rename" +
		" replace convert extract split speed optimize optimise design debug investigate audit review set move change" +
		" añade agrega crea implementa arregla corrige ajoute crée implémente adicione crie füge erstelle implementiere добавь создай исправь сделай"
	// choreVerbs open an order that wraps up, checks or takes back the work before it.
	choreVerbs text.Words = "commit /commit push merge rebase squash amend revert undo rollback run rerun retry try restart deploy git"
	pointers   text.Words = "it it's its that that's this those these them they both option same above" +
		" esto eso esos esas isso isto esses essas ça cela это эти"
)

// Requests reports whether it holds an order for work that makes sense by itself,
// as "fix it" and "add a test too" do not.
func (p Prompt) Requests() bool {
	return p.Plan() != "" || slices.ContainsFunc(first(sentences(p.Words), 6), func(sentence string) bool {
		if _, order, labelled := strings.Cut(sentence, ": "); labelled && isOrder(Split(order)) {
			return true
		}
		return isOrder(Split(sentence))
	})
}

func isOrder(words []string) bool {
	const vague, leaning text.Words = "sure fix change changes plan all", "too also well instead you your there first"
	words = without(leadIns, words)
	return len(words) >= 3 && workVerbs.Has(words[0]) && !(pointers + " " + vague).HasAny(words[1:3]) &&
		!isChoice(words[1]) && (len(words) > 12 || !leaning.HasAny(words))
}

// isChoice recognises the label of an item that the agent listed: "2", "#3", "b".
func isChoice(word string) bool {
	return word != "" && word != "-" && len(word) <= 3 && (strings.Trim(word, "#-0123456789") == "" || text.Words("b c d").Has(word))
}

// StartsAnew reports whether it says that the work before is over.
func (p Prompt) StartsAnew() bool {
	const marks phrases = "new task|next task|different task|another task|new feature|new topic|unrelated|something else|moving on|switching to|forget that|" +
		"nueva tarea|nouvelle tâche|neue aufgabe|nova tarefa|новая задача|新任务|下一个任务|另一个问题|次のタスク|別件|새 작업|다음 작업"
	return p.Plan() != "" || marks.in(first(p.opening, 12))
}

// AddsRequest recognises "also…" before a request that is long enough to stand by itself.
func (p Prompt) AddsRequest() bool {
	const longAddition = 20
	words := without(leadIns, p.opening)
	return len(words) > longAddition && words[0] == "also" && !pointers.HasAny(first(words, 5))
}

// IsNextStep recognises a prompt that follows on from earlier work: "now add the header row".
func (p Prompt) IsNextStep() bool { return text.Words("now then next").HasAny(first(p.opening, 2)) }

// Answers reports whether it opens as an answer does: with a yes, a no, a choice or a quotation.
func (p Prompt) Answers() bool {
	const openings phrases = "yes|yep|yeah|yup|sure|no|nope|nah|agreed|option|go with|go ahead|let's go with|sounds good|looks good|both|all|i agree|" +
		"you're right|you are right|your suggestion|good idea|" +
		"sí|sim|oui|ja|да|non|nein|não|нет|是的|好的|对|不是|不对|可以|方案|はい|いいえ|네|아니"
	words := without("ok okay hmm", p.opening)
	return strings.HasPrefix(p.Words, ">") || openings.open(words) || (len(words) > 0 && isChoice(words[0]))
}

// Leans reports whether it needs what came before to make sense: it corrects, adds to, points at or wraps up.
func (p Prompt) Leans() bool {
	const (
		linking phrases = "no|nope|but|and|or|also|actually|instead|wait|sorry|still|again|same|i mean|i meant|one more|use|keep|" +
			"pero|también|mais|aussi|aber|auch|mas|também|но|ещё|еще|还是|还有|但是|另外|不对|不是|仍然|でも|まだ|あと|それ|그리고|근데|아직"
		adding phrases = "still|again|too|as well|instead|you said|you just|your change|your changes|the fix|the change|the changes|the plan|" +
			"todavía|toujours pas|immer noch|ainda|还是|仍然|依然|这个|这些|上面|以上|刚才|これ|それ|まだ|아직|여전히"
	)
	words := without(leadIns+" hmm hm oh", p.opening)
	switch {
	case len(words) == 0 || linking.open(words) || goOn.open(words) || p.isChore():
		return true
	case workVerbs.Has(words[0]) && (len(words) == 1 || linking.open(words[1:])):
		return true // "implement, but don't commit" names nothing to work on
	case p.Requests():
		return false
	default:
		return pointers.HasAny(first(words, 5)) || adding.in(first(words, 12)) || p.Complaint().Persists
	}
}

// isChore recognises "commit and push", "run the tests" and their like.
func (p Prompt) isChore() bool {
	const chores phrases = "a pr|the pr|pull request|提交|推送|コミット|プッシュ|커밋"
	return Length(p.Words) <= 10 && slices.ContainsFunc(sentences(p.Words), func(sentence string) bool {
		words := without(leadIns, Split(sentence))
		return len(words) > 0 && (choreVerbs.Has(words[0]) || chores.in(words))
	})
}
