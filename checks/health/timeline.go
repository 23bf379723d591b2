package health

import (
	"cmp"
	"time"

	"coco/internal/agent"
	"coco/internal/engine"
)

const (
	// maxPoints bounds a timeline's memory; past it, neighbouring points are merged.
	maxPoints = 2048
	// streakLength is the number of failures in a row that make a streak.
	streakLength = 3
)

// Timeline is a whole session's context over time, in bounded memory.
type Timeline struct {
	Requests    int
	Compactions int
	Start, End  time.Time // zero if the transcript gives no times
	Points      []Point
	Streaks     int // runs of three or more failed calls
	Usage       Usage

	span, failuresInARow int // span is the number of requests in each point
	reading              int
}

// Point is a run of model requests.
type Point struct {
	Request     int  `json:"request"` // the number of its first request, from 1
	Tokens      int  `json:"tokens"`  // its highest reading
	Compaction  bool `json:"compaction"`
	ErrorStreak bool `json:"error_streak"`
}

func (p Point) merge(next Point) Point {
	return Point{p.Request, max(p.Tokens, next.Tokens), p.Compaction || next.Compaction, p.ErrorStreak || next.ErrorStreak}
}

// NewTimeline returns an empty one.
func NewTimeline() *Timeline { return &Timeline{span: 1} }

// Follow takes in the next step of a replayed transcript.
func (t *Timeline) Follow(step *engine.Step) {
	event := step.Event
	if event.SubAgent {
		return
	}
	t.Start, t.End = cmp.Or(t.Start, event.Time), cmp.Or(event.Time, t.End)
	if event.Kind == agent.Compacted {
		t.Compactions++
		t.reading = 0
		t.Usage.forgetReads()
		last := len(t.Points) - 1
		if last >= 0 {
			t.Points[last].Compaction = true
		}
	}
	// One request is written as several rows with the same figure.
	tokens := event.Usage.Tokens
	if tokens > 0 && tokens != t.reading {
		t.reading = tokens
		t.addRequest(tokens)
	}
	for _, call := range event.Calls {
		t.Usage.add(call)
		switch call.Outcome {
		case agent.Succeeded:
			t.failuresInARow = 0
		case agent.Failed:
			t.addFailure()
		default:
		}
	}
}

func (t *Timeline) addRequest(tokens int) {
	point := Point{Request: t.Requests + 1, Tokens: tokens}
	if t.Requests%t.span != 0 {
		t.Points[len(t.Points)-1] = t.Points[len(t.Points)-1].merge(point)
	} else {
		if len(t.Points) == maxPoints {
			t.Points, t.span = Resample(t.Points, maxPoints/2), t.span*2
		}
		t.Points = append(t.Points, point)
	}
	t.Requests++
}

func (t *Timeline) addFailure() {
	t.failuresInARow++
	if t.failuresInARow == streakLength {
		t.Streaks++
	}
	last := len(t.Points) - 1
	if last >= 0 && t.failuresInARow >= streakLength {
		t.Points[last].ErrorStreak = true
	}
}

// Resample merges points into at most so many.
func Resample(points []Point, count int) []Point {
	if len(points) <= count {
		return points
	}
	merged := make([]Point, 0, count)
	for i, point := range points {
		column := i * count / len(points)
		if column == len(merged) {
			merged = append(merged, point)
		} else {
			merged[column] = merged[column].merge(point)
		}
	}
	return merged
}

// Peak is the highest reading, or 0 without one.
func (t *Timeline) Peak() int {
	peak := 0
	for _, point := range t.Points {
		peak = max(peak, point.Tokens)
	}
	return peak
}
