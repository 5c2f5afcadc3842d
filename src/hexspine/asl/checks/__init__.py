"""The other rolls of a turn: morale, snipers, searching, rally and close combat."""

QUESTIONS: dict[str, str] = {
    "morale": "hexspine.asl.checks.morale:Morale",
    "rally": "hexspine.asl.checks.rally:Rally",
    "sniper": "hexspine.asl.checks.sniper:Sniper",
    "sniper-check": "hexspine.asl.checks.sniper_check:SniperCheck",
    "search": "hexspine.asl.checks.search:Search",
    "ambush": "hexspine.asl.checks.ambush:Ambush",
    "close-combat": "hexspine.asl.checks.close_combat:CloseCombat",
}
