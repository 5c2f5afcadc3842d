"""Guns when they are not firing: placing, moving, facing and repairing them."""

QUESTIONS: dict[str, str] = {
    "place": "hexspine.asl.guns.placing:Place",
    "tow": "hexspine.asl.guns.towing:Tow",
    "push": "hexspine.asl.guns.pushing:Push",
    "limber": "hexspine.asl.guns.limbering:Limber",
    "repair": "hexspine.asl.guns.repairing:Repair",
    "arc": "hexspine.asl.guns.arc:Arc",
}
