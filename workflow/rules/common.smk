# What the rules share. pipeline_steps/planning/directives.py explains these words.

from pipeline_steps.locations import ASSETS, for_split, split_of
from pipeline_steps.planning.directives import Directives, one_of
from pipeline_steps.planning.plan import split_of_job
from pipeline_steps.planning.resources import cpu_job, either_job, gpu_job, training_job
from pipeline_steps.text.spacy_models import DEFAULT_MODEL

directives = Directives(plan)
step, setting, pretrained = directives.step, directives.setting, directives.pretrained
shard, whole, model, files = directives.shard, directives.whole, directives.model, directives.files
of_system, trains_on, trained_with = directives.of_system, directives.trains_on, directives.trained_with
compared, of_each, names_of = directives.compared, directives.of_each, directives.names_of

CONFIG, COMPUTE = plan.config, plan.config.compute
SHARD_THREADS = COMPUTE.shard_threads or COMPUTE.threads
ENVIRONMENT = str(ASSETS / "envs" / "faithsum.yaml")
# The spaCy pipeline that the rules for names and numbers use.
NAME_TAGGER = DEFAULT_MODEL

RUN_STEP = "{params.step} --gpus {resources.gpu} --log {log:q}"


pathvars:
    results=str(plan.folder.path),
    logs=str(plan.folder.path / "logs"),


wildcard_constraints:
    shard=r"part-\d+",
    split="train|validation|test",
    suffix="|_validation",
    variant=r"|-[0-9a-f]{8}",
