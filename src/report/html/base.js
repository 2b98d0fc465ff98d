"use strict";
const byId = (id) => document.getElementById(id);
const all = (selector, scope = document) => [...scope.querySelectorAll(selector)];
const fromTemplate = (id) => byId(id).content.firstElementChild.cloneNode(true);
