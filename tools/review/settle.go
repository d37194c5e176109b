package review

import (
	"cmp"
	"context"
	"os"
	"strings"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store"
	"github.com/cairn/cairn/store/secrets"
)

// Verdict is a person's yes or no to a record as Show gave it.
type Verdict struct {
	Ref         schemas.Ref
	Approve     bool
	ShownDigest string
}

// Settle records verdicts. If one cannot stand, none is written. An empty by means the user that git knows.
func Settle(ctx context.Context, p *store.Project, verdicts []Verdict, by, via string) (settled []schemas.Settled, err error) {
	if len(verdicts) == 0 {
		return nil, nil
	}
	err = p.Write(ctx, func(tx *store.Tx) error {
		subjects := make([]subject, len(verdicts))
		for i, verdict := range verdicts {
			b, err := loadShown(tx.Snapshot, verdict.Ref, verdict.ShownDigest)
			if err == nil && (verdict.Approve || b.task != nil && b.Why == "") {
				err = b.approvable()
			}
			if err != nil {
				return err
			}
			subjects[i] = b
		}

		approval, contractChanged := newApproval(tx, by, via), false
		for i, b := range subjects {
			settle := settleNote
			switch {
			case b.item != nil:
				settle, contractChanged = settleRule, true
			case b.task != nil:
				settle = settleTransfer
			}
			status, err := settle(tx, b, verdicts[i].Approve, approval)
			if err != nil {
				return err
			}
			settled = append(settled, schemas.Settled{Ref: b.Ref, Status: status})
		}
		if contractChanged {
			return pinRules(tx)
		}
		return nil
	})
	return settled, err
}

func (b *subject) approvable() error {
	if b.Obstacle == "" {
		return nil
	}
	cause, fix, _ := strings.Cut(b.Obstacle, ". Fix: ")
	return schemas.BadInput(Name(b.Ref), cause, fix)
}

func newApproval(tx *store.Tx, by, via string) schemas.Approval {
	if by = strings.TrimSpace(by); by == "" {
		by = cmp.Or(tx.Repo.UserName(), os.Getenv("USER"), os.Getenv("USERNAME"), "owner")
	}
	by, _ = secrets.Redact(by)
	return schemas.Approval{By: by, At: tx.Now(), Via: via}
}
