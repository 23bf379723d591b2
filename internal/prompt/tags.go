package prompt

import (
	"strings"
)

// tags is a set of things that some words are known to say.
type tags uint16

const (
	// harmless phrases only keep later rows from their words, as "still need" does from "still".
	harmless tags = 1 << iota
	// supposes marks a clause that asks, orders or imagines, and so reports nothing.
	supposes
	persists // a fix did not help
	still    // the same, unless the clause supposes
	again    // the same, beside a fault
	fault    // something does not work
	works    // it works now
	doubts   // it takes back a "works"
	reviews  // it opens a reviewer's list, which has new faults each round

	diagnoses // the agent names a cause
	concedes  // it agrees that it was wrong
	retries   // it says that its last try has failed
	sumsUp    // it looks back on work that is done
	admits    // it says that a check does not pass
)

func (t tags) has(wanted tags) bool { return t&wanted != 0 }

// tagRow gives a tag to the clauses that hold one of its phrases. A phrase that
// starts with "^ " has to open the clause.
type tagRow struct {
	tag      tags
	language string
	phrases  phrases
}

// tagsOf reads one clause against a table, from the top. A phrase that matches
// uses up its words, so the earlier row wins: "not fixed" is never also "fixed".
func tagsOf(table []tagRow, clause string) tags {
	line := "^ " + strings.Join(Split(clause), " ")
	isASCII := !strings.ContainsFunc(line, func(r rune) bool { return r > '~' })
	var found tags
	for _, row := range table {
		if isASCII && row.phrases[0] > '~' {
			continue // it is in another script
		}
		for phrase := range strings.SplitSeq(string(row.phrases), "|") {
			for at := indexOf(line, phrase); at >= 0; at = indexOf(line, phrase) {
				found |= row.tag
				line = line[:at] + "_" + line[at+len(phrase):]
			}
		}
	}
	return found
}

// clausesIn cuts a sentence at its commas and dashes.
func clausesIn(sentence string) []string {
	return strings.FieldsFunc(strings.ReplaceAll(sentence, " - ", ","), func(r rune) bool { return strings.ContainsRune(",;—，、；", r) })
}
