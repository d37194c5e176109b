package page

import (
	"maps"
	"strconv"
)

const (
	pageSize    = 20
	listedChars = 400
	// maxRanked bounds a list in order of match or of age, each page of which costs all those before it.
	maxRanked = 500
	fromName  = "from"
)

// pager is the part of a list that a page shows. First and Last count from 1.
type pager struct {
	First, Last, Total int
	Previous, Next     string
	Remark             string
}

// with is this view's address with one parameter changed, at the start of its list.
func (r request) with(name, value string) string {
	query := maps.Clone(r.query)
	query.Del(fromName)
	query.Del(name)
	if value != "" {
		query.Set(name, value)
	}
	if len(query) == 0 {
		return r.path
	}
	return r.path + "?" + query.Encode()
}

// from is how many entries come before the page. An offset past the end, as after settling the last few, gives the last page.
func (r request) from(total int) int {
	from, _ := strconv.Atoi(r.query.Get(fromName))
	if from >= total {
		from = (total - 1) / r.size * r.size
	}
	return max(from, 0)
}

func (r request) pager(from, to, total int) pager {
	p := pager{First: from + 1, Last: to, Total: total}
	if from > 0 {
		p.Previous = r.with(fromName, strconv.Itoa(max(from-r.size, 0)))
	}
	if to < total {
		p.Next = r.with(fromName, strconv.Itoa(to))
	}
	return p
}

// pageOf cuts the page that a request asks for out of a list.
func pageOf[T any](r request, all []T) ([]T, pager) {
	from := r.from(len(all))
	to := min(from+r.size, len(all))
	return all[from:to], r.pager(from, to, len(all))
}
