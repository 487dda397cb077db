package acceptance_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/tenon/tenon/handwritten/internal/cosmos/cosmostest"
	"github.com/tenon/tenon/handwritten/internal/store/storetest"
)

// Servers are killed with batches in flight. Each acknowledged batch survives, none
// survives in part, and sending them all again applies each exactly once.
func testKill(t *testing.T) {
	storetest.Run(t, func(t *testing.T, db storetest.Database) {
		const rounds, perRound = 5, 30
		batch := func(n int) object {
			planet := fmt.Sprint("planet-", n)
			return object{"universeId": "sol", "requestId": planet, "commands": []object{
				addStar(planet, "sun"), addStar(fmt.Sprint("moon-", n), planet), {"type": "tick", "dt": 1},
			}}
		}
		var acknowledged []int
		for round := range rounds {
			c := serve(t, db.Args()...)
			acks := make(chan int, perRound)
			var senders sync.WaitGroup
			for n := round * perRound; n < (round+1)*perRound; n++ {
				senders.Go(func() {
					if _, err := c.try("send_universe_commands", batch(n)); err == nil {
						acks <- n
					}
				})
			}
			go func() { senders.Wait(); close(acks) }()
			for n := range acks {
				if acknowledged = append(acknowledged, n); len(acknowledged) > round*4 {
					break
				}
			}
			c.Kill()
			for n := range acks {
				acknowledged = append(acknowledged, n)
			}
		}

		c := serve(t, db.Args()...)
		state := c.state("sol")
		for _, n := range acknowledged {
			if state["stars"].(object)[fmt.Sprint("moon-", n)] == nil {
				t.Errorf("batch %d was acknowledged and lost", n)
			}
		}
		if len(acknowledged) < rounds {
			t.Fatalf("only %d batches were acknowledged", len(acknowledged))
		}
		checkBatches(c, int(state["time"].(float64)))
		for n := range rounds * perRound {
			c.call("send_universe_commands", batch(n))
		}
		checkBatches(c, rounds*perRound)
	})
}

// checkBatches checks that sol holds so many whole batches, each of two bodies and a tick.
func checkBatches(c client, batches int) {
	c.Helper()
	const seeded = 22
	state := c.state("sol")
	if err := cosmostest.Invariants(state); err != nil {
		c.Error(err)
	}
	version := c.call("get_universe_history", object{"universeId": "sol", "limit": 1})["version"]
	equal(c, "the time, bodies and version", []int{batches, seeded + 2*batches, 3 * batches}, []any{state["time"], len(state["stars"].(object)), version})
}

// Several servers open one new store at once and write to one universe.
func testProcesses(t *testing.T) {
	storetest.Run(t, func(t *testing.T, db storetest.Database) {
		const processes, each = 4, 20
		var clients []client
		for range processes {
			clients = append(clients, serve(t, db.Args()...))
		}
		var writers sync.WaitGroup
		for p, c := range clients {
			writers.Go(func() {
				for i := range each {
					planet := fmt.Sprintf("planet-%d-%d", p, i)
					// The moon goes through another process, which must already see its planet.
					for j, command := range []object{addStar(planet, "sun"), addStar(planet+"-moon", planet), {"type": "tick", "dt": 1}} {
						through := []client{c, clients[(p+1)%processes], c}[j]
						if _, err := through.try("send_universe_command", object{"universeId": "sol", "command": command}); err != nil {
							t.Error(err)
						}
					}
				}
			})
		}
		writers.Wait()
		for _, c := range clients {
			checkBatches(c, processes*each)
		}

		// A deleted sol is not seeded again.
		clients[0].call("delete_universe", object{"universeId": "sol"})
		equal(t, "the universes", 0, serve(t, db.Args()...).call("list_universes", object{})["total"])
	})
}

func testSubscription(t *testing.T) {
	storetest.Run(t, func(t *testing.T, db storetest.Database) {
		watcher, writer := serve(t, db.Args()...), serve(t, db.Args()...)
		if _, err := watcher.Request(t.Context(), "resources/subscribe", object{"uri": "universe://sol"}); err != nil {
			t.Fatal(err)
		}
		for _, c := range []client{writer, watcher} {
			c.send("sol", object{"type": "tick", "dt": 1})
			contains(t, watcher.Next(), "notifications/resources/updated", "universe://sol")
		}
		if _, err := watcher.Request(t.Context(), "resources/subscribe", object{"uri": "universe://none"}); err == nil || !strings.Contains(err.Error(), "not found") {
			t.Errorf("subscribing to no universe gave %v", err)
		}
	})
}
