package disk

import "sync"

// Cache keeps results under keys that name all that they depend on, such as a digest or a
// commit, so an entry is never out of date. It is safe for concurrent use, and its zero value is ready.
type Cache[K comparable, V any] struct {
	mu      sync.RWMutex
	entries map[K]cached[V]
	spent   int
}

type cached[V any] struct {
	value V
	cost  int
}

// Get gives the value under a key.
func (c *Cache[K, V]) Get(key K) (value V, known bool) {
	c.mu.RLock()
	defer c.mu.RUnlock()
	entry, known := c.entries[key]
	return entry.value, known
}

// Put keeps a value. When the costs pass the budget the cache starts again, which costs only time.
func (c *Cache[K, V]) Put(key K, value V, cost, budget int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.spent -= c.entries[key].cost
	if c.entries == nil || c.spent+cost > budget {
		c.entries = map[K]cached[V]{}
		c.spent = 0
	}
	c.entries[key] = cached[V]{value, cost}
	c.spent += cost
}

// Trim starts the cache again if its costs are past a budget.
func (c *Cache[K, V]) Trim(budget int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.spent > budget {
		c.entries = nil
		c.spent = 0
	}
}

// Latest gives the value under a key, which it works out if need be. It keeps no other key.
func (c *Cache[K, V]) Latest(key K, derive func() V) V {
	value, known := c.Get(key)
	if !known {
		value = derive()
		c.Put(key, value, 1, 1)
	}
	return value
}
