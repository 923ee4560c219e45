# Every way to say something that no kind says. The `{hcl}` is badly spaced on purpose.
version: 1
name: raw
include: [blueprints/*.yaml]
provider_versions: {openstack: ">= 3.2, < 4"}

accounts:
  eu:
    cloud: ovh
    subsidiary: FR
    project: 1a1a1a1a1a1a4a1a1a1a1a1a1a1a1a1a
    regions: [GRA11, SBG5]
    provider_args:
      openstack: {max_retries: {hcl: "var.sizes.small+1"}}

stacks:
  prod:
    use: groups
    providers:
      time: {version: ">= 0.13"}
    variables:
      sizes: {type: "object({small=number,large=number})", default: {small: 1, large: 2}}
      labels: {type: list( string ), default: [a, "${b}"], description: Unused.}
      pin: {sensitive: true}
    networks:
      app:
        in: all
        cidr: 10.1.0.0/24
        per_region: {SBG5: {cidr: 10.2.0.0/24}}
        parts:
          subnet: {args: {description: {format: "{stack} at {region}"}}}
    volumes:
      disk: {in: GRA11, copies: 2, size: {hcl: "var.sizes[ \"small\" ]*1"}, args: {name: {hcl: 'upper( "d" )'}}}
    resources:
      base: {in: SBG5, type: openstack_images_image_v2, existing: Debian 12}
      port:
        in: all
        type: openstack_networking_port_v2
        name: "{region}-port"
        args: {network_id: {ref: networks.app.id}}
        blocks:
          fixed_ip:
            subnet_id: {ref: networks.app.subnet.id}
            ip_address: {hcl: "cidrhost( openstack_networking_subnet_v2.app_subnet.cidr,- 3 )"}
      # Each site uses a value of the other, which `depends_on` between modules could not do.
      to_sbg: &rule
        in: GRA11
        type: openstack_networking_secgroup_rule_v2
        args:
          direction: ingress
          ethertype: IPv4
          security_group_id: {ref: modules.group.id}
          remote_ip_prefix: {format: "{ip}/32", with: {ip: {ref: "resources.port@SBG5.all_fixed_ips[0]"}}}
      to_gra:
        <<: *rule
        in: SBG5
        args:
          direction: ingress
          ethertype: IPv4
          security_group_id: {ref: modules.group.id}
          remote_ip_prefix: {ref: networks.app@GRA11.subnet.cidr}
      born: {type: time_static}
      notes:
        type: terraform_data
        args:
          input:
            image: {ref: resources.base@SBG5.name}
            disk: {ref: volumes.disk@GRA11.2.size}
            sum: {hcl: "1+2*-3-( 4 )%5"}
            choice: {hcl: "!true||1<=2&&3!=4?\"a\":\"b\""}
            listed: {hcl: "[for k,v in {a=1,\"b c\":2}:\"${k}=${ v+1 }\" if v>0]"}
            grouped: {hcl: "{for s in[\"a\",\"b\"]:s=>upper( s )...}"}
            spread: {hcl: "max( [ 1,2 ] ... )"}
            splat: {hcl: "[{a=1}] [*] .a"}
            bare: {hcl: "\"${ var.sizes.large }\""}
            directive: {hcl: "\"%{ if var.sizes.small>0 }yes%{ else }no%{endif}${~ 1+1 ~}\""}
            quirks: {hcl: "\"${-1}${{a=1}.a}${\n1+\n 2\n}${{for k in[\"a\"]:k=>-1}.a}\""}
            lines:
              hcl: |
                merge(
                {a=1
                      long_name   =   [
                  2,
                3]},
                    {  },
                )
            heredoc:
              hcl: |
                <<-EOT
                    size ${ var.sizes.small+0 }
                  EOT
      hidden: {type: terraform_data, in: GRA11, args: {input: {hcl: var.pin}}}
    outputs:
      notes: {value: {ref: resources.notes.output}}
      peers: {value: [{ref: resources.to_sbg.remote_ip_prefix}, {ref: resources.to_gra.remote_ip_prefix}]}
      pin: {value: {ref: resources.hidden.input}, sensitive: true}
