"""Saved files and links rely on these constants, so none of them may change."""

from typing import Any

FORMAT = "gbdt-lab"
VERSION = 2
SITE_TABLE = "site"  # in a link to a static site, the name of the table that it was exported with

# What a setting means when a document leaves it out, whatever the engine's defaults become.
# A later setting is not added here: left out, it takes its default, which must do what version 1 did.
DEFAULT_SETTINGS: dict[str, Any] = {
    "learning_rate": 0.1,
    "max_leaf_nodes": 8,
    "n_estimators": 100,
    "max_depth": None,
    "min_samples_leaf": 1,
    "task": None,
    "positive_class": None,
    "decimals": None,
    "base_prediction": None,
    "residual_tol": None,
    "validation_fraction": 0.0,
    "n_iter_no_change": None,
    "subsample": 1.0,
    "random_state": 0,
    "max_delta_step": None,
    "method": "classic",
    "reg_lambda": 0.0,
    "gamma": 0.0,
    "min_child_weight": 0.0,
}

# DEFLATE's preset dictionary: a link pays two or three bytes for each of these phrases.
LINK_DICTIONARY = (
    b'"min_samples_leaf":"positive_class":"residual_tol":"n_iter_no_change":"random_state":"max_delta_step":'
    b'"reg_lambda":"gamma":"min_child_weight":"subsample":0."validation_fraction":0."base_prediction":0.5,'
    b'"task":"binary","multiclass","regression","method":"xgboost","max_depth":"left_out":["'
    b'"is_blank","equals",true}],"forced_splits":[{"round":1,"class":null,"path":"","column":"'
    b'","test":"at_most","value":"blank_is_yes":false}],"kind":"date","values":["20'
    b'{"target":"Likes sci-fi","settings":{"learning_rate":0.8,"max_leaf_nodes":3,"n_estimators":2,'
    b'"decimals":1},"new_row":{"Likes popcorn":"Yes","Age":25,"Favorite color":"Green"},"table":"article"}'
    b'"table":[{"name":"Likes popcorn","kind":"category","values":["Yes","Yes","No","Yes","No","No"]},'
    b'{"name":"Age","kind":"number","values":[12,87,44,19,32,14]},'
    b'{"name":"Favorite color","kind":"category","values":["Blue","Green","Blue","Red","Green","Blue"]},'
    b'{"name":"Likes sci-fi","kind":"category","values":["Yes","Yes","No","No","Yes","Yes"]}]}'
)
