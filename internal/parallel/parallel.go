// Package parallel spreads jobs over the processors.
package parallel

import (
	"runtime"
	"sync"
)

// Each does some jobs, starting them in order, a few at once.
func Each(jobs int, do func(job int)) {
	const mostAtOnce = 4 // each may hold megabytes of a transcript
	var group sync.WaitGroup
	turns := make(chan struct{}, min(runtime.NumCPU(), mostAtOnce))
	for job := range jobs {
		turns <- struct{}{}
		group.Go(func() {
			do(job)
			<-turns
		})
	}
	group.Wait()
}
