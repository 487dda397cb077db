package content

import (
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"
)

var collators = sync.Pool{New: func() any { return collate.New(language.Und) }}

// collationKey caches a card id's key, since a large tag is sorted on every run.
type collationKey struct{ key atomic.Pointer[string] }

func (k *collationKey) of(text string) string {
	if key := k.key.Load(); key != nil {
		return *key
	}
	collator := collators.Get().(*collate.Collator)
	defer collators.Put(collator)
	key := string(collator.KeyFromString(new(collate.Buffer), text))
	k.key.Store(&key)
	return key
}

// CollateNames orders text as JavaScript's localeCompare does: apple, Banana, écoute, Zed.
func CollateNames(a, b string) int {
	collator := collators.Get().(*collate.Collator)
	defer collators.Put(collator)
	return collator.CompareString(a, b)
}

// CollateCards orders cards by id as [CollateNames] does.
func CollateCards(a, b *Card) int {
	return strings.Compare(a.collation.of(a.ID), b.collation.of(b.ID))
}
