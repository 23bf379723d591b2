package agent

import "hash/crc32"

// Position is how far a session's transcript has been followed.
type Position struct {
	Transcript string `json:"transcript,omitempty"`
	Cursor     Cursor `json:"cursor"`
	Memo       Memo   `json:"memo,omitzero"`
}

// Memo is what CatchUp remembers between events. It holds digests and no text,
// and whoever stores it need not read it.
type Memo struct {
	// Calls are the latest calls passed on, by id. Nameless are failed calls whose payload had none.
	Calls    []uint32 `json:"calls,omitempty"`
	Nameless []uint32 `json:"nameless,omitempty"`
	// Last is the latest hook event. Own and Borrowed are the latest that came
	// through one of a client's two entries and may yet come through the other.
	Last     uint32   `json:"last,omitempty"`
	Own      []uint32 `json:"own,omitempty"`
	Borrowed []uint32 `json:"borrowed,omitempty"`

	// Replies numbers the model's replies. Asked holds the requests of the latest
	// one in the transcript: number AskedIn, which the client calls AskedBy.
	Replies  int      `json:"replies,omitempty"`
	Asked    []uint32 `json:"asked,omitempty"`
	AskedIn  int      `json:"asked_in,omitempty"`
	AskedBy  uint32   `json:"asked_by,omitempty"`
	Answered bool     `json:"answered,omitempty"` // a result has followed them
	Claimed  int      `json:"claimed,omitempty"`  // so many of them have been matched with calls that have no id
	// Batches is set once the client has been seen to end its replies with a
	// batch event. Open is the number of the reply that awaits one.
	Batches bool `json:"batches,omitempty"`
	Open    int  `json:"open,omitempty"`

	// Metered is set once a row has given the model's count of its tokens.
	Metered bool `json:"metered,omitempty"`

	// Inherits is set for a session whose transcript may begin with a copy of another's.
	Inherits bool `json:"inherits,omitempty"`

	PromptCount int    `json:"prompt_count,omitempty"`
	Prompts     []mark `json:"prompts,omitempty"`
	InTurn      bool   `json:"in_turn,omitempty"`
	Said        uint32 `json:"said,omitempty"` // the agent's latest words
	// Scheduled are the words of prompts that their rows show to be no person's, and whose hooks may be still to come.
	Scheduled []uint32 `json:"scheduled,omitempty"`

	Tokens int `json:"tokens,omitempty"` // the latest reading
	// Automatic is the trigger of the compaction under way. Compacted says
	// which of a compaction's two reports has come, while the other may follow.
	Automatic bool   `json:"automatic,omitempty"`
	Compacted source `json:"compacted,omitempty"`
}

type source int

const (
	fromHook source = iota + 1
	fromRow
)

// The lengths of a Memo's lists.
const (
	maxCalls   = 96
	maxEchoes  = 24
	maxPrompts = 40
	// A replay's Memo is never stored, so it can follow a rewind much further back.
	maxReplayedPrompts = 2000
)

// Digest stands for some texts, by their start. It is never 0.
func Digest(texts ...string) uint32 {
	const start = 2 << 10
	var joined []byte
	for _, text := range texts {
		joined = append(append(joined, text[:min(len(text), start)]...), 0)
	}
	return max(crc32.ChecksumIEEE(joined), 1)
}

func remember[T any](list []T, item T, limit int) []T {
	return append(list[max(len(list)+1-limit, 0):], item)
}

// weighUsage drops a client's own count, where the transcript also has the model's.
func (m *Memo) weighUsage(row *Row) {
	switch {
	case !row.OwnCount:
		m.Metered = m.Metered || row.Usage.Tokens > 0
	case m.Metered:
		row.Usage = Usage{}
	}
}
