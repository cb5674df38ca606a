"""Steps to their canonical text."""

from collections.abc import Iterable

from pbem.rules import steps


def write_move(move: Iterable[steps.Step]) -> str:
    return "; ".join(map(write_step, move))


def write_step(step: steps.Step) -> str:
    match step:
        case steps.Claim():
            return f"claim {step.section} {step.slot} {'pay' if step.face_up else 'free'}"
        case steps.Build():
            return " ".join(("build", step.section, *step.materials))
        case steps.Decorate():
            return " ".join(("decorate", step.section, *step.gems))
        case steps.MoveDie():
            return f"move {step.die} +{step.extra}" if step.extra else f"move {step.die}"
        case steps.Take():
            return "take" if step.amount is None else f"take {step.amount}"
        case steps.UseWorkshop():
            return f"workshop {step.slot or 'none'}"
        case steps.UseGuild():
            pay = ("pay", *step.pay) if step.pay else ()
            get = ("get", *step.get) if step.get else ()
            return " ".join(("guild", step.action, *pay, *get))
        case steps.Cash():
            return f"cash {step.prestige}"
        case steps.Reroll():
            return f"reroll {step.space}"
        case steps.End():
            return "end"
