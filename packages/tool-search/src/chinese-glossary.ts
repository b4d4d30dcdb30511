/**
 * The everyday words of software in Chinese, each with its English. Many servers describe their tools in Chinese
 * alone; with this an English query finds them, and a Chinese query finds tools described in English.
 */
const PAIRS = `
  获取 get 读取 read 查看 view 打开 open 查询 query 搜索 search 查找 find 检索 search 列出 list 列表 list
  创建 create 新建 create 生成 generate 添加 add 插入 insert 写入 write 保存 save 导出 export 导入 import
  更新 update 修改 modify 编辑 edit 设置 set 替换 replace 删除 delete 移除 remove 复制 copy 移动 move 合并 merge
  运行 run 执行 execute 启动 start 停止 stop 关闭 close 取消 cancel 发送 send 发布 publish 上传 upload 下载 download
  转换 convert 翻译 translate 计算 calculate 分析 analyze 解析 parse 提取 extract 检查 check 验证 validate
  统计 statistics 总结 summary 登录 login 点击 click 截图 screenshot 提交 commit 部署 deploy 安装 install
  文件 file 目录 directory 路径 path 文档 document 表格 table 图表 chart 幻灯 slide 图片 image 图像 image
  视频 video 音频 audio 音乐 music 文本 text 内容 content 格式 format 代码 code 仓库 repository 分支 branch
  数据 data 记录 record 日志 log 配置 configuration 版本 version 状态 status 命令 command 进程 process 模板 template
  网页 webpage 网站 website 链接 link 浏览 browse 网络 network 域名 domain 地址 address 软件 software
  用户 user 账户 account 消息 message 邮件 email 评论 comment 通知 notification 任务 task 项目 project 笔记 note
  信息 information 详情 details 名称 name 标题 title 标签 tag 分类 category 历史 history 最新 latest 随机 random
  时间 time 日期 date 日历 calendar 天气 weather 地图 map 位置 location 城市 city 路线 route
  新闻 news 资讯 news 文章 article 论文 paper 排行 ranking 热门 trending 价格 price 股票 stock 订单 order
`

let glossary: Map<string, string> | undefined

/** The English for two Han characters, if they are a word of the glossary. */
export function englishFor(pair: string): string | undefined {
  glossary ??= new Map([...PAIRS.matchAll(/(\S+) (\w+)/g)].map(([, word = '', english = '']) => [word, english]))
  return glossary.get(pair)
}
