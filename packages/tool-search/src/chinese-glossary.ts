/**
 * The everyday words of software in Chinese, each with its English. Many servers describe their tools in Chinese
 * alone; with this an English query finds them, and a Chinese query finds tools described in English.
 */
const PAIRS = `
  获取 get 查询 query 搜索 search 查找 find 检索 retrieve 读取 read 查看 view 显示 show 列出 list
  创建 create 添加 add 新增 add 生成 generate 插入 insert 写入 write 保存 save 复制 copy 移动 move
  更新 update 修改 modify 编辑 edit 设置 set 替换 replace 删除 delete 移除 remove 清除 clear 重置 reset
  启动 start 停止 stop 运行 run 执行 execute 调用 call 取消 cancel 打开 open 关闭 close 启用 enable
  发送 send 接收 receive 提交 submit 发布 publish 上传 upload 下载 download 导入 import 导出 export 同步 sync
  分析 analyze 计算 calculate 转换 convert 解析 parse 提取 extract 识别 recognize 翻译 translate 合并 merge 处理 process
  检查 check 验证 verify 测试 test 检测 detect 监控 monitor 统计 statistics 排序 sort 过滤 filter 比较 compare
  用户 user 账户 account 登录 login 注册 register 密码 password 权限 permission 角色 role 认证 authentication 令牌 token
  文件 file 目录 directory 路径 path 文档 document 文本 text 图片 image 视频 video 音频 audio 格式 format
  数据 data 信息 information 内容 content 详情 details 列表 list 记录 record 字段 field 表格 table 索引 index
  名称 name 标题 title 描述 description 类型 type 状态 status 标签 tag 分类 category 属性 property 版本 version
  请求 request 响应 response 返回 return 参数 parameter 结果 result 输入 input 输出 output 错误 error 接口 api
  服务 service 系统 system 应用 application 工具 tool 配置 configuration 环境 environment 资源 resource 实例 instance 部署 deploy
  网络 network 网页 webpage 网站 website 页面 page 链接 link 地址 address 域名 domain 连接 connection 设备 device
  消息 message 邮件 email 通知 notification 评论 comment 回复 reply 订阅 subscribe 会话 session 成员 member 团队 team
  项目 project 任务 task 事件 event 日志 log 报告 report 代码 code 仓库 repository 分支 branch 命令 command
  时间 time 日期 date 历史 history 当前 current 最新 latest 实时 realtime 位置 location 数量 count 批量 batch
`

let glossary: Map<string, string> | undefined

/** The English for two Han characters, if they are a word of the glossary. */
export function englishFor(pair: string): string | undefined {
  glossary ??= new Map([...PAIRS.matchAll(/(\S+) (\w+)/g)].map(([, word = '', english = '']) => [word, english]))
  return glossary.get(pair)
}
