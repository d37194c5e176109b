package schemas

import "slices"

// Union gives a list with the values that it lacks at its end. It never writes to the list that it was given.
func Union[T comparable](list []T, more ...T) []T {
	if len(more) == 0 {
		return list
	}
	have := make(map[T]bool, len(list))
	for _, value := range list {
		have[value] = true
	}
	list = slices.Clip(list)
	for _, value := range more {
		if !have[value] {
			have[value] = true
			list = append(list, value)
		}
	}
	return list
}

// SameSet reports whether two short lists have the same values, in any order.
func SameSet[T comparable](a, b []T) bool {
	lacks := func(list, values []T) bool {
		return slices.ContainsFunc(values, func(value T) bool { return !slices.Contains(list, value) })
	}
	return !lacks(a, b) && !lacks(b, a)
}
