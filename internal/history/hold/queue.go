package hold

import (
	"cmp"
	"io/fs"

	"coco/internal/history/kind"
)

// item is a path that waits to be held.
type item struct {
	Target
	info     fs.FileInfo
	worth    kind.Worth
	depth    int
	isTarget bool
}

// queue is a heap of what is left to hold, with what the call is known to destroy,
// and then what is hardest to come by, on top.
type queue []item

func (q queue) Len() int      { return len(q) }
func (q queue) Swap(i, j int) { q[i], q[j] = q[j], q[i] }

func (q queue) Less(i, j int) bool {
	a, b := q[i], q[j]
	if (a.Manner == Glanced) != (b.Manner == Glanced) {
		return b.Manner == Glanced
	}
	return cmp.Or(cmp.Compare(a.worth, b.worth), cmp.Compare(a.depth, b.depth), cmp.Compare(a.Path, b.Path)) < 0
}

func (q *queue) Push(next any) { *q = append(*q, next.(item)) }

func (q *queue) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}
