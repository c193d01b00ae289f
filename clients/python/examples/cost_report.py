"""Prints what the project in the working directory has cost, by model, tier and track."""

from manual_slop import ApiHookClient
from manual_slop.shapes import Usage


def print_row(name: str, usage: Usage) -> None:
    read = usage["input_tokens"] + usage["cache_read_tokens"] + usage["cache_write_tokens"]
    cost = f"${usage['cost_usd']:.4f}" if "cost_usd" in usage else "no price"
    print(f"{name:<40} {read:>12,} in {usage['output_tokens']:>10,} out {cost:>10}")


costs = ApiHookClient().costs()
for kind, rows in (("model", costs["by_model"]), ("tier", costs["by_tier"]), ("track", costs["by_track"])):
    for key, row in rows.items():
        print_row(f"{kind} {key}", row)
print_row("total", costs["total"])
