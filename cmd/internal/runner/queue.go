package runner

import (
	"slices"

	"github.com/cairn/cairn/policy/matrix"
	"github.com/cairn/cairn/schemas"
)

// queue admits cases in the order of the schedule, as their providers end and their mutexes come free.
type queue struct {
	waiting []*matrix.Node
	running []*matrix.Node
	free    int
	ended   map[*matrix.Node]schemas.RunResult
}

// next takes a case that may start now, or gives nil.
func (q *queue) next() *matrix.Node {
	if q.free == 0 {
		return nil
	}
	at := slices.IndexFunc(q.waiting, q.admits)
	if at < 0 {
		return nil
	}
	node := q.waiting[at]
	q.waiting = slices.Delete(q.waiting, at, at+1)
	q.running = append(q.running, node)
	q.free--
	return node
}

func (q *queue) admits(node *matrix.Node) bool {
	for _, provider := range node.Providers {
		if _, ended := q.ended[provider.Node]; !ended {
			return false
		}
	}
	return !slices.ContainsFunc(q.running, func(other *matrix.Node) bool {
		return slices.ContainsFunc(other.Mutex, func(mutex string) bool { return slices.Contains(node.Mutex, mutex) })
	})
}

func (q *queue) end(node *matrix.Node, result schemas.RunResult) {
	q.running = slices.DeleteFunc(q.running, func(other *matrix.Node) bool { return other == node })
	q.ended[node] = result
	q.free++
}

// providedTo holds the results of a case's direct providers, and no others.
func (q *queue) providedTo(node *matrix.Node) map[string]schemas.Provided {
	provided := make(map[string]schemas.Provided, len(node.Providers))
	for _, provider := range node.Providers {
		provided[provider.Name] = q.ended[provider.Node].Provided()
	}
	return provided
}
