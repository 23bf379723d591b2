// Package clock tells the time. COCO_NOW (RFC 3339) fixes it, so that tests
// and replays can drive the real binary through hours and days.
package clock

import (
	"context"
	"os"
	"strconv"
	"time"
)

// Now returns the present time in UTC.
func Now() time.Time {
	fixed := os.Getenv("COCO_NOW")
	if fixed != "" {
		if now, err := time.Parse(time.RFC3339Nano, fixed); err == nil {
			return now.UTC()
		}
	}
	return time.Now().UTC()
}

// Limit returns a time limit, COCO_SLOWDOWN times longer, or else ten times while the
// clock is fixed: a replay's result should not depend on how busy the machine is.
func Limit(limit time.Duration) time.Duration {
	if isFixed() {
		return limit * slowdown(10)
	}
	return limit * slowdown(1)
}

// Moments returns a span of real time within which two things count as happening
// together. While the clock is fixed, COCO_SLOWDOWN stretches it too.
func Moments(span time.Duration) time.Duration {
	if isFixed() {
		return span * slowdown(1)
	}
	return span
}

func isFixed() bool { return os.Getenv("COCO_NOW") != "" }

func slowdown(byDefault time.Duration) time.Duration {
	const most = 1000
	factor, err := strconv.Atoi(os.Getenv("COCO_SLOWDOWN"))
	if err != nil || factor < 1 {
		return byDefault
	}
	return time.Duration(min(factor, most))
}

// Until returns a context that ends at a time by the real clock, or never for the zero time.
func Until(deadline time.Time) context.Context {
	if deadline.IsZero() {
		return context.Background()
	}
	ctx, cancel := context.WithDeadline(context.Background(), deadline)
	context.AfterFunc(ctx, cancel) // coco ends sooner than ending it early would matter
	return ctx
}

// Stamp formats t as every coco file does: UTC, whole seconds.
func Stamp(t time.Time) string { return t.UTC().Format(time.RFC3339) }
