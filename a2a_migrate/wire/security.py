"""Security schemes and requirements: tagged and plain in 0.3, wrapped in 1.0."""

from itertools import product
from math import prod
from typing import Any

from a2a_migrate import schema
from a2a_migrate.wire.faults import Json, Place, as_array, as_object, as_string, fault, inside, quoted, renamed, without
from a2a_migrate.wire.run import Run, Walk, Weight
from a2a_migrate.wire.spellings import find_key, spellings

_SCHEME, _OAUTH = "SecurityScheme", "oauth2SecurityScheme"
_MOST_ALTERNATIVES = 1000


def wrapper_of(scheme: Json) -> str | None:
    return next((key for key in spellings(_SCHEME) if scheme.get(key) is not None), None)


def variant_of(scheme: Json) -> schema.Field | None:
    """The 1.0 wrapper of a 0.3 scheme: by its `type` or, where a dump left out defaults, by its members."""
    stated = scheme.get("type")
    for field in schema.objects()[_SCHEME].fields.values():
        entry = schema.objects()[field.type]
        if stated is not None:
            fits = isinstance(stated, str) and stated.lower() == str(entry.scheme_type).lower()
        elif required := [key for key, member in entry.fields.items() if member.required]:
            fits = all(find_key(scheme, field.type, key) for key in required)
        else:
            fits = scheme.keys() <= entry.fields.keys()
        if fits:
            return field
    return None


def scheme_up(scheme: Any, at: Place, run: Run) -> Json:
    source = as_object(scheme, at)
    if key := wrapper_of(source):
        field = spellings(_SCHEME)[key].field
        # A hybrid card repeats the scheme in its 0.3 form, beside the wrapper.
        for other, value in without(source, key, "type", *spellings(field.type)).items():
            if value is not None:
                run.lose_unknown(at, other, value)
        return {field.json_name: run.convert(field.type, source[key], (at, key, None))}
    if variant := variant_of(source):
        return {variant.json_name: run.convert(variant.type, without(source, "type"), at)}
    raise fault(inside(at, "type"), f"{quoted(source.get('type'))} is not a type of security scheme")


def scheme_down(scheme: Any, at: Place, run: Run) -> Json:
    source = as_object(scheme, at)
    key = wrapper_of(source)
    others = {other: value for other, value in source.items() if other != key and value is not None}
    if key is None or "type" in others or wrapper_of(others):
        raise fault(at, "a 1.0 security scheme has exactly one wrapper, such as `httpAuthSecurityScheme`")
    for other, value in others.items():
        run.lose_unknown(at, other, value)
    field = spellings(_SCHEME)[key].field
    return run.convert(field.type, source[key], (at, key, field.json_name))


def api_key(source: Json, at: Place, run: Run, walk: Walk) -> Json:
    """Both ways, the location is one of three words."""
    result, key = walk(source, at, run), "location" if run.to == "1.0" else "in"
    location = result[key] = result.get(key, "").lower()
    if location not in ("header", "query", "cookie"):
        place = inside(at, find_key(source, "APIKeySecurityScheme", "location") or "location")
        raise fault(place, f"{quoted(location)} is not header, query or cookie")
    return result


def is_plain_requirement(requirement: Json) -> bool:
    return any(isinstance(scopes, list) for scopes in requirement.values())


def requirement_up(source: Json, at: Place, run: Run, walk: Walk) -> Json:
    """An empty requirement lets anyone in, so it stays."""
    if not is_plain_requirement(source) and source.keys() <= {"schemes"}:
        return walk(source, at, run)
    schemes = {}
    for name, scopes in source.items():
        place = inside(at, as_string(name, at))
        listed = [as_string(scope, inside(place, index)) for index, scope in enumerate(as_array(scopes, place))]
        schemes[name] = {"list": listed} if listed else {}
    return {"schemes": schemes}


def _requirement_down(requirement: Any, at: Place, run: Run) -> Json:
    if is_plain_requirement(as_object(requirement, at)):
        raise fault(at, "a 1.0 requirement lists its schemes under `schemes`")
    for key in without(requirement, "schemes"):
        run.lose_unknown(at, key, requirement[key])
    result, place = {}, inside(at, "schemes")
    for name, scopes in as_object(requirement.get("schemes") or {}, place).items():
        here = inside(place, as_string(name, place))
        for key in without(as_object(scopes, here), "list"):
            run.lose_unknown(here, key, scopes[key])
        listed = as_array(scopes.get("list") or [], inside(here, "list"))
        result[name] = [as_string(scope, inside(here, "list", index)) for index, scope in enumerate(listed)]
    return result


def requirements_up(source: Json, at: Place, run: Run, walk: Walk) -> Json:
    """For a card or a skill. A hybrid has both lists, which say the same."""
    result, place = walk(source, at, run), inside(at, "security")
    if "security" in result:
        listed = as_array(result["security"], place)
        converted = [run.convert("SecurityRequirement", item, inside(place, i)) for i, item in enumerate(listed)]
        if not result.get("securityRequirements"):
            return renamed(result, "security", "securityRequirements", converted)
        if _meaning(converted) != _meaning(result["securityRequirements"]):
            run.lose(place, listed, "differs from `securityRequirements`, which was kept")
    return without(result, "security")


def _meaning(requirements: list[Json]) -> list[Json]:
    return [{name: scopes.get("list", []) for name, scopes in item.get("schemes", {}).items()} for item in requirements]


def requirements_down(source: Json, at: Place, run: Run, walk: Walk) -> Json:
    result, place = walk(source, at, run), inside(at, "securityRequirements")
    if "securityRequirements" in result:
        listed = as_array(result["securityRequirements"], place)
        converted = [_requirement_down(item, inside(place, index), run) for index, item in enumerate(listed)]
        return renamed(result, "securityRequirements", "security", converted)
    return result


def split_flows(card: Json, source: Json, at: Place, run: Run) -> None:
    """Give each OAuth flow of a 1.0 `card` a scheme of its own, and accept any of them where the one was required."""
    schemes: Json = {}
    alternatives: dict[str, list[str]] = {}
    for name, scheme in card.get("securitySchemes", {}).items():
        schemes[name] = scheme
        flows = scheme.get(_OAUTH, {}).get("flows", {})
        for flow in sorted(flows, key=list(schema.objects()["OAuthFlows"].fields).index) if len(flows) > 1 else ():
            new_name = f"{name}_{flow}" if name in alternatives else name
            while name in alternatives and (new_name in schemes or new_name in card["securitySchemes"]):
                new_name += "_"
            alternatives.setdefault(name, []).append(new_name)
            schemes[new_name] = {_OAUTH: scheme[_OAUTH] | {"flows": {flow: flows[flow]}}}
    if not alternatives:
        return
    card["securitySchemes"] = schemes
    originals = [(inside(at, "securitySchemes"), source[str(find_key(source, "AgentCard", "securitySchemes"))])]
    skills = [(skill, inside(at, "skills", index)) for index, skill in enumerate(card.get("skills", ()))]
    for owner, place in [(card, at), *skills]:
        if requirements := owner.get("securityRequirements"):
            owner["securityRequirements"] = [new for old in requirements for new in _expand(old, alternatives, place)]
            if len(owner["securityRequirements"]) > len(requirements):
                originals.append((inside(place, "security"), _meaning(requirements)))
    # They come back together or not at all, or a requirement would name a scheme that is gone.
    together = [inside(at, "securitySchemes"), inside(at, "security"), inside(at, "skills")]
    for place, value in originals:
        run.lose(place, value, "1.0 has one OAuth flow in a scheme, so each got its own", Weight.SHAPE, together)


def _expand(requirement: Json, alternatives: dict[str, list[str]], at: Place) -> list[Json]:
    schemes = requirement.get("schemes", {})
    choices = [alternatives.get(name, [name]) for name in schemes]
    if prod(map(len, choices)) > _MOST_ALTERNATIVES:
        raise fault(inside(at, "security"), f"its OAuth flows would make over {_MOST_ALTERNATIVES} alternatives")
    return [
        {"schemes": dict(zip(names, schemes.values(), strict=True))} if names else {} for names in product(*choices)
    ]
